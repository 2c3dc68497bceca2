#!/usr/bin/env bash
# usage: fuzz.sh SECONDS TARGET. Run it through ./dev fuzz, which builds first.
# What it finds goes to tests/fixtures/fuzz, where ./dev test replays it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
seconds=$1 target=$2
work=build-address/fuzz/$target finds=tests/fixtures/fuzz/$target
mkdir -p "$work" "$finds"

case $target in
  job) cp samples/*/*.toml "$work" ;;
  csv) printf 'A run\r\n\r\ntime;x\r\n0;"1,5"\r\n0,1;2e3\r\n' >"$work/start" ;;
  manifest)
    cp tests/fixtures/format1/*.json "$work"
    echo '[{"VAT Type": "Rigidbody", "Axis System": "Right-Handed Y-Up", "Houdini FPS": 30}]' >"$work/start"
    ;;
  model) cp tests/fixtures/format1/*.{obj,glb} tests/fixtures/*.gltf "$work" ;;
  # A tetrahedron and a box, as targets.cpp spells them.
  *)
    printf '\0\0\14\3\0\3\60\0\60\14\3\14\60' >"$work/start"
    printf '\10\0\10\2\2\10\12\40\42\50\42\52\50\0\2\40\2\42\40\10\50\12\12\50\52\0\40\10\10\40\50\2\12\42\12\52\42' >"$work/box"
    ;;
esac

VATBAKE_FUZZ=$target build-address/vatbake_fuzzer "$work" "$finds" -max_total_time="$seconds" \
  -max_len=12000 -timeout=30 -artifact_prefix="$finds/" >"$work.log" 2>&1 ||
  { tail -n 40 "$work.log"; exit 1; }
echo "$target: $(tail -n 1 "$work.log")"
