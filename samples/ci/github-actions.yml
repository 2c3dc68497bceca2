# Rebakes a game's assets on four machines. Copy it to .github/workflows/, put your job files in
# assets/ with their outputs under baked/, and put the package from ./dev package in tools/.
name: Bake
on: [push]

jobs:
  bake:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - run: apt-get update && apt-get install -y git git-lfs
      - uses: actions/checkout@v4
        with:
          lfs: true
      - run: apt-get install -y ./tools/vatbake_*.deb
      # The stamps lie beside the results, so with the last run's results only changes are baked.
      - uses: actions/cache@v4
        with:
          path: baked
          key: baked-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: baked-${{ matrix.shard }}-
      - run: vatbake run assets --shard ${{ matrix.shard }}/4 --timeout 600 --junit junit.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: baked-${{ matrix.shard }}
          path: |
            baked
            junit.xml
