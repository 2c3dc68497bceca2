// Where a bake goes, and in what form.
#pragma once

#include "bake/export/kits/kits.h"
#include "bake/export/sidefx/texels.h"
#include "bake/format/reduce.h"

namespace vatbake::bake {

enum class Format { vatbake, sidefx };

struct OutputSettings {
  std::optional<std::string> name;
  Format format = Format::vatbake;
  std::vector<Engine> engines;
  bool fbx = false;
  std::optional<sidefx::Target> target;
  Budget budget;
  ReduceSettings reduce;
  bool compresses = false;
};

struct Destination {
  io::Path folder;
  std::string name;
  OutputSettings settings;
  std::vector<io::Path> inputs;  // never replaced

  [[nodiscard]] io::Path manifest() const { return folder / (name + std::string(manifest_suffix)); }
};

}  // namespace vatbake::bake
