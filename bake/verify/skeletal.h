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

}  // namespace vatbake::bake
