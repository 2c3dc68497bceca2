#!/usr/bin/env bash
# Follows the README as a new user of Debian 13 would: clones the last commit, runs the commands for
# building from source, and bakes with the installed program once the clone is gone. It needs root.
# The Debian 13 stays in the user's cache, with its packages and its compiler cache.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
root=${XDG_CACHE_HOME:-$HOME/.cache}/vatbake/debian13

if [[ ! -e $root/ready ]]; then
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
  mkdir -p "$root"
  debootstrap --variant=minbase --include=git trixie "$root" "$mirror"
  cp /etc/hosts /etc/resolv.conf "$root/etc"
  touch "$root/ready"
fi
# Its apt reaches the mirror as this machine's does.
apt-config dump | sed -n '/^Acquire::\(http\|Check\)/p' >"$root/etc/apt/apt.conf.d/host"

rm -rf "$root/srv/vatbake.git" "$root/root/vatbake" "$root/root/.local" "$root/root/game"
git clone -q --bare --no-local --single-branch . "$root/srv/vatbake.git"
{
  sed -n '/^    git clone /,/^$/s/^    //p' README.md | sed 's| URL | file:///srv/vatbake.git |'
  cat <<'END'
./dev demo
./dev test
cd && rm -rf vatbake && mkdir game && cd game
vatbake collapse ~/.local/share/doc/vatbake/samples/wall/wall.glb -o out
vatbake verify out
END
} >"$root/root/steps.sh"

# In a namespace of its own, so that the mounts end with it.
# shellcheck disable=SC2016
unshare --mount sh -c 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" &&
  exec chroot "$0" env -i -C /root HOME=/root PATH=/usr/sbin:/usr/bin \
    CMAKE_BUILD_PARALLEL_LEVEL="$1" bash -eux steps.sh' "$root" "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
echo "The README works from a fresh clone, on Debian 13."
