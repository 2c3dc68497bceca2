#!/usr/bin/env bash
# Builds the static libraries for one system from Debian's packages, and prints their folder. That
# is in the user's cache, where every checkout shares it.
# usage: libraries.sh windows|linux|arm
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
system=$1
# shellcheck source=/dev/null
release=$(. /etc/os-release && echo "$VERSION_CODENAME")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/vatbake/$release

# zlib is the release's own, as the source of its security update is not on every mirror.
sources=(
  assimp bullet cpp-httplib draco fmtlib googletest highway imath libwebp meshoptimizer musl onetbb
  openexr "zlib/$release"
)
# For Linux, Debian has these as static archives already.
archives=(libstb-dev libwebp-dev libxxhash-dev zlib1g-dev)
# Its Draco for Arm has fused multiply-adds, and so would decode a mesh to other bits.
[[ $system == arm ]] || archives+=(libdraco-dev)
declare -A architectures=([linux]=amd64 [arm]=arm64)

# apt with lists of its own, so that the system's stay as they are.
private_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$cache/apt/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$cache/apt/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$cache/apt" \
    -o APT::Architectures=amd64,arm64 -o APT::Sandbox::User="$(id -un)" "$@"
}

update_lists() {
  [[ -z ${updated-} ]] || return 0
  mkdir -p "$cache/apt/lists/partial"
  # This release, and its security updates.
  # shellcheck disable=SC2016
  apt-get indextargets --format '$(CODENAME) $(REPO_URI) $(RELEASE) main' 'Origin: Debian' | sort -u |
    sed -nE "s/^$release(-security)? (.*)/deb \2\ndeb-src \2/p" >"$cache/apt/sources.list"
  if [[ ! -s $cache/apt/sources.list ]]; then
    echo "apt has no list of Debian $release's packages. Run apt-get update, on Debian." >&2
    exit 1
  fi
  private_apt update
  updated=yes
}

# usage: fetch FOLDER source|download PACKAGE
fetch() {
  [[ ! -d $1 ]] || return 0
  update_lists
  rm -rf "$cache/download"
  mkdir -p "$cache/download" "$(dirname "$1")"
  (
    cd "$cache/download"
    private_apt "$2" "$3" >/dev/null
    [[ $2 == source ]] || dpkg-deb --extract ./*.deb unpacked
    mv ./*/ "$1"
  )
}

mkdir -p "$cache"
exec 9>"$cache/$system.lock"
flock 9
{
  flock 8
  for name in "${sources[@]}"; do fetch "$cache/source/${name%/*}" source "$name"; done
  if [[ $system != windows ]]; then
    for name in "${archives[@]}"; do
      fetch "$cache/$system/debian/$name" download "$name:${architectures[$system]}"
    done
  fi
} 8>"$cache/apt.lock" >&2

# The recipe is copied, so that the build belongs to no checkout and is redone only if it changed.
mkdir -p "$cache/$system/recipe"
cmake -E copy_if_different "$here"/libraries/* "$here/$system.cmake" "$cache/$system/recipe"
[[ -f $cache/$system/build.ninja ]] ||
  cmake -S "$cache/$system/recipe" -B "$cache/$system" -G Ninja -DSOURCES="$cache/source" \
    --toolchain "$cache/$system/recipe/$system.cmake" >&2
cmake --build "$cache/$system" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
echo "$cache/$system"
