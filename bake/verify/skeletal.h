// Checks what `bones` wrote, from its files alone.
#pragma once

#include "bake/format/skeletal.h"
#include "bake/verify/verdict.h"

namespace vatbake::bake {

struct LoadedSkeletal {
  Verdict verdict;
  SkeletalRecord record;
  Model model;
  std::vector<Clip> before;  // on the model's nodes
  std::vector<io::Path> files;
};

using FileReader = std::function<io::Bytes(const io::Path&)>;

/// Fails only on the manifest itself.
[[nodiscard]] LoadedSkeletal load_skeletal(const io::Path& manifest_path,
                                           const FileReader& read = io::read_file);

/// Throws unless the bake is sound. A failed solve still plays, so that it can be looked at.
[[nodiscard]] LoadedSkeletal load_playable_skeletal(const io::Path& manifest_path);

}  // namespace vatbake::bake
