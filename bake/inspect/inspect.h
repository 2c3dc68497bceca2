// What a model holds, as the other commands will see it.
#pragma once

#include "bake/job/job.h"

namespace vatbake::bake {

struct PartFacts {
  std::string name;
  size_t triangles = 0;
  size_t shells = 0;  // connected surfaces
  size_t open_shells = 0;
  Box3 bounds;
};

struct BoneFacts {
  std::string name;
  std::string parent;
  Vec3 tip;  // m, in its own axes
};

struct ClipFacts {
  std::string name;
  double duration = 0;  // s
};

struct Inspection {
  std::string format;
  io::StatedSpace space;
  Box3 bounds;
  size_t nodes = 0;
  size_t triangles = 0;
  size_t vertices = 0;
  size_t shells = 0;
  size_t open_shells = 0;
  std::vector<PartFacts> parts;
  std::vector<std::optional<size_t>> uv_sets;  // for each, the pieces that it would give
  size_t color_sets = 0;
  bool has_tangents = false;
  std::vector<std::string> materials;
  std::vector<std::string> images;
  std::vector<BoneFacts> bones;
  std::vector<ClipFacts> clips;
};

[[nodiscard]] Inspection inspect(const io::Path& path, const ImportSettings& settings,
                                 Notes& notes);

}  // namespace vatbake::bake
