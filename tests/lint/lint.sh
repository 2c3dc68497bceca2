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

# The build remakes an object whenever its source or a header changes, so a file whose object is
# older than its last clean check can be passed over.
tidy() {
  local stamp=build/tidy/$1.clean object
  object=$(grep -o -m1 -- "-o [^ ]* -c [^ ]*/$1" build/compile_commands.json | cut -d' ' -f2)
  [[ $stamp -nt .clang-tidy && -n $object && $stamp -nt build/$object ]] && return
  clang-tidy -p build --quiet "$1" 2> >(grep -v 'warnings\? generated' >&2) || return
  mkdir -p "$(dirname "$stamp")"
  touch "$stamp"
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
# The Unreal plugin needs that engine's headers.
# shellcheck disable=SC2016
sources '*.cpp' | grep -v kits/files | xargs -n 1 -P "$(nproc)" bash -c 'tidy "$0"'
echo "Lint is clean."
