// The sample stage: a model's clips as a Motion, with a column for each object, bone or vertex.
#pragma once

#include "bake/pack/job.h"
#include "sim/sample/timeline.h"

namespace vatbake::bake {

struct Sampled {
  Followers followers;
  Motion motion;
  std::vector<Followers> more;
  std::vector<sim::ClothReport> cloth;  // if it was simulated
};

/// What is refused before memory is spent on it.
struct SampleLimits {
  TextureSettings texture;
  size_t kit_copies = 0;  // of the textures
  size_t threads = 1;
  std::optional<double> max_memory;  // bytes

  [[nodiscard]] std::string key() const;
};

/// `more` are further meshes on the same skeleton.
[[nodiscard]] Sampled sample_model(io::ModelFile file, const std::vector<Model>& more,
                                   const SampleSettings& settings, const SampleLimits& limits,
                                   Notes& notes);

/// Vertex mode, for any meshes of one topology. It leaves the palette empty.
[[nodiscard]] Sampled sample_vertices(const SampleLimits& limits,
                                      const std::function<Mesh(size_t)>& mesh_at,
                                      const sim::Timeline& timeline);

/// Another model's meshes, on this one's nodes of the same names.
[[nodiscard]] Model on_skeleton_of(const Model& model, Model other);

}  // namespace vatbake::bake
