#!/usr/bin/env bash
# usage: fuzz.sh SECONDS TARGET. Run it through ./dev fuzz, which builds first.
# It starts from tests/fixtures/fuzz and puts what it finds there, for ./dev test to replay.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
seconds=$1 target=$2
work=build-address/fuzz/$target finds=tests/fixtures/fuzz/$target longest=12000
mkdir -p "$work" "$finds"

case $target in
  job) cp samples/*/*.toml "$work" ;;
  manifest) cp tests/fixtures/format1/*.json "$work" ;;
  model) cp tests/fixtures/format1/*.{obj,glb} tests/fixtures/*.gltf "$work" ;;
  fbx) cp tests/fixtures/import/*.fbx "$work" && longest=30000 ;;
  repair | cut) cp tests/fixtures/fuzz/{repair,cut}/* "$work" ;;
esac

VATBAKE_FUZZ=$target build-address/vatbake_fuzzer "$work" "$finds" -max_total_time="$seconds" \
  -max_len="$longest" -timeout=30 -artifact_prefix="$finds/" >"$work.log" 2>&1 ||
  { tail -n 40 "$work.log"; exit 1; }
echo "$target: $(tail -n 1 "$work.log")"
