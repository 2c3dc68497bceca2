#include "io/fbx/read/clips.h"

#include "io/fbx/read/deformers.h"

namespace vatbake::io::fbx {
namespace {

/// Leaves a track that was sampled at `sample_times` with a key in each frame. If it never changes
/// between frames it is stepped, and if it never changes at all it keeps only its ends.
Track finished(const Track& track, const Take& take) {
  const size_t width = track.width();
  const auto values = [&](size_t key) {
    return std::span(track.values).subspan(key * width, width);
  };
  Track kept{track.node, track.property};
  const auto keep = [&](float time, size_t key) {
    if (!kept.times.empty() && time <= kept.times.back()) return;
    kept.times.push_back(time);
    kept.values.insert(kept.values.end(), values(key).begin(), values(key).end());
  };
  if (is_constant(track)) {
    keep(0, 0);
    keep(static_cast<float>(take.duration), 0);
    return kept;
  }
  bool is_stepped = take.jumps;
  for (size_t key = 0; key < track.times.size(); key += take.jumps ? 2 : 1) {
    keep(track.times[key], key);
    is_stepped = is_stepped && (key == 0 || std::ranges::equal(values(key - 2), values(key - 1)));
  }
  if (is_stepped) kept.interpolation = Interpolation::step;
  return kept;
}

template <class TransformOf>
void add_tracks(size_t node, const Series& series, TransformOf transform_at, const Take& take,
                std::span<const double> times, Clip& clip) {
  std::array<Track, 3> tracks{
      {{node, Property::move}, {node, Property::turn}, {node, Property::scale}}};
  for (size_t i = 0; i < series.size(); ++i) {
    const Transform transform = transform_at(series[i]);
    for (Track& track : tracks) add_key(track, times[i], transform);
  }
  for (const Track& track : tracks) clip.tracks.push_back(finished(track, take));
}

void add_morph_track(const SourceNode& node, const Take& take, std::span<const double> times,
                     SampleBudget& budget, Clip& clip) {
  const std::vector<BlendChannel> channels = blend_channels(*geometry_of(*node.element));
  std::vector<std::span<const LayerValue>> keyed;
  for (const BlendChannel& channel : channels)
    keyed.push_back(take.find(*channel.element, "DeformPercent"));
  if (std::ranges::all_of(keyed, [](const auto& values) { return values.empty(); })) return;
  if (std::ranges::none_of(keyed, [&](const auto& values) { return take.varies(values); }))
    times = times.first(1);
  Track track{node.index, Property::morph};
  for (const double time : times) {
    std::vector<double> weights;
    for (size_t i = 0; i < channels.size(); ++i)
      channels[i].add_weights(take.value(keyed[i], Vec3(channels[i].rest), time).x, weights);
    budget.spend(take, static_cast<double>(weights.size()));
    track.times.push_back(static_cast<float>(time));
    track.values.insert(track.values.end(), weights.begin(), weights.end());
  }
  clip.tracks.push_back(finished(track, take));
}

/// For each node of the model, whether scaling it would fail to hide its mesh, or bend a skin.
std::vector<bool> bound_to_skins(const Model& model) {
  std::vector<bool> is_bound(model.nodes.size());
  for (const Skin& skin : model.skins) {
    for (const size_t joint : skin.joints) is_bound[joint] = true;
  }
  for (size_t i = is_bound.size(); i-- > 1;) {
    if (is_bound[i]) is_bound[model.nodes[i].parent.value()] = true;
    if (model.nodes[i].skin) is_bound[i] = true;
  }
  return is_bound;
}

}  // namespace

Clip read_clip(const Take& take, std::span<const SourceNode> nodes, const Model& model,
               SampleBudget& budget, Import& import) {
  const std::vector<double> times = sample_times(take, budget);
  const std::vector<Series> all = sample_nodes(nodes, take, times, budget);
  const std::vector<bool> is_bound = bound_to_skins(model);
  Clip clip{take.stack->name()};
  for (size_t i = 1; i < nodes.size(); ++i) {
    const SourceNode& source = nodes[i];
    const Node& node = model.nodes[source.index];
    const Series& series = all[i];
    bool hides = node.mesh && !node.is_hidden && !std::ranges::all_of(series, &Placing::is_shown);
    if (hides && is_bound[source.index]) {
      import.unsupported.insert("keys that hide a skinned mesh");
      hides = false;
    }
    const auto local_at = [&](const Placing& placing) {
      Transform local = local_of(source, placing);
      if (hides && !placing.is_shown) local.scale = Vec3(0);
      return local;
    };
    const auto is_keyed = [&](std::string_view name) {
      return !take.find(*source.element, name).empty();
    };
    const auto is_off_rest = [&](const Placing& placing) {
      return local_at(placing) != node.factors ||
             (source.has_helper && helper_of(placing) != model.nodes[source.index - 1].factors);
    };
    if (std::ranges::any_of(part_names, is_keyed) || std::ranges::any_of(series, is_off_rest)) {
      if (source.has_helper) add_tracks(source.index - 1, series, helper_of, take, times, clip);
      add_tracks(source.index, series, local_at, take, times, clip);
    }
    if (node.mesh) add_morph_track(source, take, times, budget, clip);
  }
  return clip;
}

}  // namespace vatbake::io::fbx
