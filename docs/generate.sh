#!/usr/bin/env bash
# Prints docs/reference/settings.md from the declarations in the program. usage: generate.sh VATBAKE
set -euo pipefail
cat <<'END'
# Settings

<!-- Written by ./dev docs from the declarations in sim/ and bake/. -->

This page lists every key of a [collapse](#collapse), [fracture](#fracture), [pack](#pack),
[bones](#bones) and [cloth](#cloth) job. A job file is TOML, and needs a `kind`, an `input` and an `output`.
`vatbake init KIND` prints one to start from.

- `--job FILE` is applied first, then each `--set KEY=VALUE`, and then the flags. Later ones win.
- Paths in a job file are relative to that file.
- Positions are in the model's space after import: in metres, with Y up.
- An unknown key, or a value that is out of range, is an error. No value is silently clamped.
- A value that takes "a constant, keys, a name, or a table of those by clip" can
  [change over time](../guide/bones.md#values-that-change).
- A value that takes `{root, tip}` can change along a chain of bones, as in `{root = 40, tip = 80}`.
END
kinds=(collapse fracture pack bones cloth)
for kind in "${kinds[@]}"; do
  printf '\n## %s\n\n' "$kind"
  "$1" init "$kind" --reference
done
