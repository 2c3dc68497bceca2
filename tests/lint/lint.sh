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

# clang-tidy reads each folder as one file, as the build does. A folder is passed over if the build
# has not remade its object since its last clean check.
tidy() {
  local file=$1 object=build/$2
  [[ $object.tidy -nt $object && $object.tidy -nt .clang-tidy ]] && return
  clang-tidy -p build --quiet "$file" 2> >(grep -v 'warnings\? generated' >&2) && touch "$object.tidy"
}
export -f tidy

[[ ${1-} != --fix ]] || sources '*.cpp' '*.h' | xargs clang-format -i
sources '*.cpp' '*.h' | xargs clang-format --dry-run --Werror
/usr/bin/python3 -B tests/lint/layers.py
# Keeps the Windows source compiling. The libraries' headers are this machine's own.
sources '*.cpp' | grep /windows/ | sed 's/.*/#include "&"/' |
  x86_64-w64-mingw32-g++-posix -x c++ -std=c++20 -fsyntax-only -Wall -Wextra -Werror -I. \
    -Wno-missing-field-initializers -idirafter /usr/include -DNOMINMAX -DVATBAKE_PROGRAM='""' -
sources '*.sh' | xargs shellcheck dev .ci/run
sources '*.py' | xargs /usr/bin/flake8 --max-line-length 120
sources '*.py' | xargs /usr/bin/mypy --config-file tests/lint/mypy.ini
tests/node_modules/.bin/tsc --project tests/lint/tsconfig.json
sources '*.mjs' '*.js' | xargs tests/node_modules/.bin/eslint --config tests/lint/eslint.config.mjs
# shellcheck disable=SC2016
sed -n 's/^ *"command": .* -o \([^ ]*\) -c \(.*\)",$/\2\n\1/p' build/compile_commands.json | tr -d '\\"' |
  xargs -d '\n' -n 2 -P "$(nproc)" bash -c 'tidy "$0" "$1"'
echo "Lint is clean."
