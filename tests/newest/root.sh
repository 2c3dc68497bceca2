#!/usr/bin/env bash
# Runs a program of Debian unstable, which has Godot 4. The first run installs that into the user's
# cache, or where VATBAKE_NEWEST_ROOT says. It needs root.
# usage: root.sh FOLDER PROGRAM [ARGUMENT]...
# The program runs in FOLDER, which is all that it sees of this machine's files.
set -euo pipefail
root=${VATBAKE_NEWEST_ROOT:-${XDG_CACHE_HOME:-$HOME/.cache}/vatbake/unstable}

if [[ ! -e $root/ready ]]; then
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Created-By: Packages' | grep -v security | sort -u | head -n 1)
  mkdir -p "$root"
  debootstrap --variant=minbase sid "$root" "$mirror" >&2
  cp /etc/hosts /etc/resolv.conf "$root/etc"
  DEBIAN_FRONTEND=noninteractive chroot "$root" apt-get install -y -qq --no-install-recommends \
    godot xvfb xauth libgl1 libgl1-mesa-dri libglx-mesa0 libvulkan1 mesa-vulkan-drivers \
    libxcursor1 libxi6 libxinerama1 libxkbcommon0 libxrandr2 >&2
  mkdir -p "$root/work"
  touch "$root/ready"
fi

# In a namespace of its own, so that the mounts end with the program.
# shellcheck disable=SC2016
exec unshare --mount sh -c 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" &&
  mount --bind "$1" "$0/work" && shift && exec chroot "$0" env -C /work HOME=/work "$@"' "$root" "$@"
