#!/usr/bin/env bash
# Every static check. Run it through ./dev lint, which builds first.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

sources() {
  local pattern
  for pattern in "$@"; do
    find bake cli docs io samples sim tests -name node_modules -prune -o -name out -prune -o \
      -name "$pattern" -print
  done | sort
}

# clang-tidy spends its time in the libraries' headers, so it reads each layer as one file, which
# takes a sixth as long. File-local names must therefore differ within a layer. A layer is passed
# over if the build has remade none of its objects since its last clean check.
tidy() {
  local stamp objects
  stamp=build/tidy/$(tr / _ <<<"$1").clean
  objects=$(sed -n 's|.*/build/tidy/\(.*\)/Unity/.*|build/\1|p' <<<"$1")
  [[ -n $objects && -f $stamp && -z $(find "$objects" .clang-tidy -newer "$stamp") ]] && return
  clang-tidy -p build/tidy --quiet "$1" 2> >(grep -v 'warnings\? generated' >&2) && touch "$stamp"
}
export -f tidy

[[ ${1-} != --fix ]] || sources '*.cpp' '*.h' | xargs clang-format -i
sources '*.cpp' '*.h' | xargs clang-format --dry-run --Werror
/usr/bin/python3 -B tests/lint/layers.py
sources '*.sh' | xargs shellcheck dev .ci/run
sources '*.py' | xargs /usr/bin/flake8 --max-line-length 120
sources '*.py' | xargs /usr/bin/mypy --config-file tests/lint/mypy.ini
tests/node_modules/.bin/tsc --project tests/lint/tsconfig.json
sources '*.mjs' '*.js' | xargs tests/node_modules/.bin/eslint --config tests/lint/eslint.config.mjs
cmake --preset tidy >/dev/null
# shellcheck disable=SC2016
sed -n 's/^ *"file": "\(.*\)".*/\1/p' build/tidy/compile_commands.json | tac |
  xargs -d '\n' -n 1 -P "$(nproc)" bash -c 'tidy "$0"'
echo "Lint is clean."
