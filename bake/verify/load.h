// Loads a bake, checking all that must hold before it can be played at all.
#pragma once

#include "bake/verify/verdict.h"

namespace vatbake::bake {

struct LoadedBake {
  Verdict verdict;
  std::optional<Bake> bake;  // if it is safe to play, though its hashes may be wrong
  std::vector<io::Path> files;
  bool is_converted = false;  // from another format, so its texels are not those of the files
  size_t file_bytes = 0;
};

[[nodiscard]] Check hash_check(std::span<const std::string> changed, size_t files);

/// Fails only on the manifest itself. Trouble with what it lists is a fault in the verdict.
[[nodiscard]] LoadedBake load_bake(const io::Path& manifest_path);

/// The one bake at a manifest's path or in a folder. Fails on any fault that loading finds.
[[nodiscard]] LoadedBake load_sound_bake(const io::Path& path);

[[nodiscard]] io::Path only_manifest(const io::Path& path);
void require_sound(const Verdict& verdict, const io::Path& manifest);

}  // namespace vatbake::bake
