#include "bake/pack/sample.h"

#include "bake/job/clip_choice.h"
#include "bake/job/source.h"
#include "bake/pack/travel.h"
#include "sim/core/assert.h"
#include "sim/core/limits.h"
#include "sim/sample/bindings.h"
#include "sim/sample/vertices.h"
#include "sim/scene/deform.h"
#include "sim/scene/namesakes.h"

namespace vatbake::bake {
namespace {

// Bytes of memory. The sum is above the peak on characters and on a dense sequence.
constexpr double for_program = 30e6;
constexpr double per_vertex_texel = 70;  // two textures and their files
constexpr double per_other_texel = 96;   // which may have a scale texture too
constexpr double per_copied_texel = 32;
constexpr double per_posed_vertex = 1000;  // the rest pose, and a frame for each thread

std::vector<size_t> mesh_nodes(const Model& model) {
  std::vector<size_t> nodes;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    if (model.nodes[i].mesh) nodes.push_back(i);
  }
  if (nodes.empty())
    throw Error(Fault::input,
                "has no mesh to pack. Name the model, and add its clips with --clips-from.");
  return nodes;
}

void choose_clips(const SampleSettings& settings, Model& model, Notes& notes) {
  model.clips = picked_clips(std::move(model.clips), settings.clips);
  if (!settings.combines_clips.value_or(settings.clips.empty() &&
                                        sim::are_parts_of_one(model.clips)))
    return;
  notes.info(
      "combined_clips",
      fmt::format("Playing the {} clips together. To keep them apart, set combine_clips = false.",
                  model.clips.size()),
      model.clips.size());
  Clip all{"all"};
  for (Clip& clip : model.clips) std::ranges::move(clip.tracks, std::back_inserter(all.tracks));
  model.clips.clear();
  model.clips.push_back(std::move(all));
}

sim::Timeline timeline_of(const SampleSettings& settings, std::span<const Clip> clips,
                          double model_size, Notes& notes) {
  std::vector<std::string> names;
  for (const Clip& clip : clips) names.push_back(clip.name);
  if (settings.looping_clips)
    check_patterns("looping_clips", *settings.looping_clips, names, notes);
  sim::Timeline timeline{settings.fps.value_or(usual_fps(clips))};
  for (const Clip& clip : clips) {
    const double start = settings.start / timeline.fps;
    const double end = std::min(duration_of(clip), settings.end.value_or(1e9) / timeline.fps);
    if (start > end + 1e-6) {
      throw Error(Fault::usage, "--start is {:g}, and \"{}\" ends at frame {:g}. Lower it.",
                  settings.start, clip.name, std::round(end * timeline.fps));
    }
    const bool loops = settings.looping_clips ? matches_any(*settings.looping_clips, clip.name)
                                              : sim::is_cyclic(clip, start, end, model_size);
    add_clip(timeline, clip, std::min(start, end), end, loops);
  }
  return timeline;
}

bool animates_morphs(const Model& model) {
  for (const Clip& clip : model.clips) {
    for (const Track& track : clip.tracks) {
      if (track.property != Property::morph || !model.nodes[track.node].mesh) continue;
      if (!is_constant(track) || morph_weights(track, 0) != model.nodes[track.node].morph_weights)
        return true;
    }
  }
  return false;
}

Mode choose_mode(const SampleSettings& settings, const Model& model, const Mesh& bound,
                 bool has_more_meshes, Notes& notes) {
  const bool has_morphs = animates_morphs(model);
  if (settings.mode == Mode::rigid && !sim::is_rigid(bound))
    throw Error(Fault::usage,
                "its skin bends, so it is not rigid. Use --mode bone or --mode vertex.");
  if (settings.mode && settings.mode != Mode::vertex && has_morphs)
    notes.warn("dropped_morphs",
               "Its animated morph targets are left out. --mode vertex keeps them.");
  const bool has_dual_quaternions = !bound.dual_quaternion_sets.empty();
  if (settings.mode == Mode::bone && has_dual_quaternions)
    notes.warn(
        "dropped_dual_quaternions",
        "Its skin uses dual quaternions, and bone mode mixes matrices. --mode vertex is exact.");
  if (settings.mode) return *settings.mode;
  std::pair choice(Mode::rigid, "nothing bends");
  if (!sim::is_rigid(bound) || has_more_meshes) choice = {Mode::bone, "it is skinned"};
  if (bound.weight_sets.size() > 1)
    choice = {Mode::vertex, "some vertices follow more than four bones"};
  if (has_dual_quaternions && choice.first == Mode::bone && !has_more_meshes)
    choice = {Mode::vertex, "its skin uses dual quaternions"};
  if (has_morphs) choice = {Mode::vertex, "it animates morph targets"};
  notes.info("chose_mode",
             fmt::format("Packing in {} mode, as {}. --mode picks another.",
                         mode_names.at(static_cast<size_t>(choice.first)), choice.second));
  return choice.first;
}

double memory_for(const SampleLimits& limits, Mode mode, size_t columns, size_t frames) {
  const Texel used = make_layout(columns, frames, limits.texture).image_size(frames);
  const Texel size = limits.texture.power_of_two ? padded(used) : used;
  const double per_texel = (mode == Mode::vertex ? per_vertex_texel : per_other_texel) +
                           per_copied_texel * static_cast<double>(limits.kit_copies);
  const size_t poses = mode == Mode::vertex ? 1 + std::min(limits.threads, frames) : 0;
  return for_program + per_texel * static_cast<double>(size.x * size.y) +
         per_posed_vertex * static_cast<double>(poses * columns);
}

void check_fits(const SampleLimits& limits, Mode mode, size_t columns, size_t frames) {
  enforce(mode == Mode::vertex ? vertex_limit : piece_limit, columns);
  const size_t rows = rows_for(columns, frames, limits.texture);
  if (rows * frames > texel_limit.most) {
    throw Error(Fault::usage,
                "{} columns in {} frames need a texture {} texels high, over the limit of {}. "
                "Lower --fps, pack fewer clips with --clip, raise --max-width{}.",
                columns, frames, rows * frames, texel_limit.most,
                mode == Mode::vertex ? ", or use --mode bone" : "");
  }
  check_memory(limits.max_memory, memory_for(limits, mode, columns, frames));
}

}  // namespace

std::string SampleLimits::key() const {
  return fmt::format("{} {}", texture.max_width.value_or(0), max_memory.value_or(0));
}

Sampled sample_vertices(const SampleLimits& limits, const std::function<Mesh(size_t)>& mesh_at,
                        const sim::Timeline& timeline) {
  auto [mesh, motion] = sim::follow_vertices(mesh_at, timeline, [&](size_t columns) {
    check_fits(limits, Mode::vertex, columns, timeline.moments.size());
  });
  return {{Mode::vertex, std::move(mesh)}, std::move(motion)};
}

Model on_skeleton_of(const Model& model, Model other) {
  const std::vector<std::string> names = node_names(model);
  Model joined{model.nodes, std::move(other.meshes), std::move(other.palette),
               std::move(other.skins)};
  const auto node_of_same_name = [&](size_t node) {
    const auto found =
        static_cast<size_t>(std::ranges::find(names, other.nodes[node].name) - names.begin());
    if (found < names.size()) return best_namesake(model, found, other, node);
    throw Error(Fault::input,
                "has a node \"{}\" that the model lacks. Export both from one skeleton.",
                other.nodes[node].name);
  };
  for (Node& node : joined.nodes) node.mesh = node.skin = std::nullopt;
  for (Skin& skin : joined.skins)
    std::ranges::transform(skin.joints, skin.joints.begin(), node_of_same_name);
  for (const size_t index : mesh_nodes(other)) {
    const Node& source = other.nodes[index];
    Node& node = source.skin ? joined.nodes.emplace_back() : joined.nodes[node_of_same_name(index)];
    std::tie(node.mesh, node.skin, node.morph_weights) =
        std::tie(source.mesh, source.skin, source.morph_weights);
  }
  return joined;
}

Sampled sample_model(io::ModelFile file, const std::vector<Model>& more,
                     const SampleSettings& settings, const SampleLimits& limits, Notes& notes) {
  VATBAKE_ASSERT(!file.model.clips.empty());
  Model& model = file.model;
  choose_clips(settings, model, notes);
  const std::vector<size_t> nodes = mesh_nodes(model);
  const ClipTravels travels(model, settings.root_motion);
  sim::Timeline timeline =
      timeline_of(settings, model.clips, longest_side(bounds_of(parts_of(model))), notes);
  travels.record(timeline, notes);
  const std::vector<Mat4> resting = resting_places(model, timeline);
  std::vector<sim::Binding> bindings;
  Mesh mesh = sim::bind(model, nodes, resting, bindings);
  const Mode mode = choose_mode(settings, model, mesh, !more.empty(), notes);
  if (mode != Mode::bone && !more.empty())
    throw Error(Fault::usage,
                "only bone mode can share its textures. Add --mode bone, or drop --mesh.");
  if (mode == Mode::vertex) {
    Sampled sampled = sample_vertices(
        limits,
        [&](size_t frame) {
          const sim::Moment& now = timeline.moments[frame];
          const std::vector<Mat4> world = world_transforms(model, *now.clip, now.time);
          Mesh whole;
          for (const size_t node : nodes)
            append(whole,
                   deformed(model, node, world, morph_weights(model, *now.clip, node, now.time)));
          return whole;
        },
        timeline);
    sampled.followers.palette = std::move(model.palette);
    return sampled;
  }
  Sampled sampled{{mode, std::move(mesh), std::move(model.palette)}};
  size_t trimmed = sim::keep_four_weights(sampled.followers.mesh);
  for (const Model& other : more) {
    Followers& added = sampled.more.emplace_back(
        Followers{mode, sim::bind(other, mesh_nodes(other), resting, bindings), other.palette});
    trimmed += sim::keep_four_weights(added.mesh);
  }
  if (trimmed > 0) {
    notes.warn(
        "dropped_weights",
        fmt::format("{} vertices keep only their four largest weights. --mode vertex is exact.",
                    trimmed),
        trimmed);
  }
  check_fits(limits, mode, bindings.size(), timeline.moments.size());
  for (const sim::Binding& binding : bindings)
    sampled.followers.names.push_back(model.nodes[binding.node].name);
  sampled.motion =
      follow(model, bindings,
             mode == Mode::bone ? joint_pivots(bindings)
                                : sim::mass_pivots(sampled.followers.mesh, bindings.size()),
             timeline);
  return sampled;
}

}  // namespace vatbake::bake
