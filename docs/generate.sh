#!/usr/bin/env bash
# Prints docs/settings.md from the declarations in the program. usage: generate.sh VATBAKE
set -euo pipefail
cat <<'END'
# Settings

<!-- Written by ./dev docs from the declarations in bake/. -->

A job file is TOML with `kind`, `input` and `output`; `vatbake init KIND` prints one to start from.
`--job FILE` is applied first, then each `--set KEY=VALUE`, then the flags. Paths in a job file are
relative to that file. Places are in the model's space after import: metres, Y up. An unknown key or
a value out of range is an error, and nothing is clamped.
END
kinds=(collapse fracture pack bones)
for kind in "${kinds[@]}"; do
  printf '\n## %s\n\n' "$kind"
  "$1" init "$kind" --reference
done
