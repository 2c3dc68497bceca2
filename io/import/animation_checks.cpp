#include "io/import/animation_checks.h"

#include <set>

#include "io/import/import.h"
#include "sim/scene/deform.h"

namespace vatbake::io {
namespace {

size_t width_for(const Track& track, const Model& model) {
  if (track.property != Property::morph) return track.property == Property::turn ? 4 : 3;
  const std::optional<size_t>& mesh = model.nodes[track.node].mesh;
  return mesh ? model.meshes[*mesh].morph_offsets.size() : 0;
}

bool normalise_turns(Track& track) {
  const size_t stride = track.interpolation == Interpolation::cubic ? 12 : 4;
  for (size_t at = stride == 12 ? 4 : 0; at < track.values.size(); at += stride) {
    float* q = &track.values[at];
    const float length = Vec4f(q[0], q[1], q[2], q[3]).length();
    if (length < 1e-6) return false;
    for (size_t i = 0; i < 4 && std::abs(length - 1) > 1e-6; ++i) q[i] /= length;
  }
  return true;
}

void check_track(Track& track, const Model& model, const std::string& clip) {
  const auto are_finite = [](const std::vector<float>& numbers) {
    return std::ranges::all_of(numbers, [](float number) { return std::abs(number) < 1e12; });
  };
  const size_t per_key =
      width_for(track, model) * (track.interpolation == Interpolation::cubic ? 3 : 1);
  if (track.values.size() == per_key * track.times.size() && are_finite(track.times) &&
      are_finite(track.values) && std::ranges::is_sorted(track.times) &&
      (track.property != Property::turn || normalise_turns(track)))
    return;
  throw damaged(fmt::format(R"(the keys of "{}" in clip "{}" are not usable numbers in order)",
                            model.nodes[track.node].name, clip));
}

void check_skin(const Mesh& mesh, const Skin& skin) {
  for (size_t i = 0; i < mesh.positions.size(); ++i)
    for_each_influence(mesh, i,
                       [&](size_t joint, double) { checked_at(skin.joints, joint, "joint"); });
  for (const Mat4& matrix : skin.inverse_binds) {
    if (!is_finite(slant * matrix)) throw damaged("a bind matrix is not a number");
  }
}

}  // namespace

void check_animation(ModelFile& file) {
  Model& model = file.model;
  for (Node& node : model.nodes) {
    if (!node.mesh) node.skin.reset();
    if (node.skin) check_skin(model.meshes[*node.mesh], model.skins[*node.skin]);
    node.morph_weights.resize(node.mesh ? model.meshes[*node.mesh].morph_offsets.size() : 0);
  }
  std::set<std::string> names;
  for (Clip& clip : model.clips) {
    if (clip.name.empty()) clip.name = fmt::format("clip_{}", names.size());
    while (!names.insert(clip.name).second) clip.name += fmt::format("_{}", names.size());
    file.origin.clips.push_back(clip.name);
    std::erase_if(clip.tracks, [&](const Track& track) {
      return track.times.empty() || width_for(track, model) == 0;
    });
    for (Track& track : clip.tracks) check_track(track, model, clip.name);
  }
  std::erase_if(model.clips, [](const Clip& clip) { return clip.tracks.empty(); });
}

}  // namespace vatbake::io
