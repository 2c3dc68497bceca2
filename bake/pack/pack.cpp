#include "bake/pack/pack.h"

#include <nlohmann/json.hpp>

#include "bake/clip_choice.h"
#include "bake/clip_files.h"
#include "bake/pack/sequence.h"
#include "bake/source.h"
#include "sim/sample/bindings.h"
#include "sim/sample/vertices.h"
#include "sim/scene/deform.h"
#include "sim/scene/limits.h"
#include "sim/scene/parallel.h"

namespace vatbake::bake {
namespace {

constexpr double bytes_a_texel = 96;

struct Sampled {
  Followers followers;
  Motion motion;
  std::vector<Followers> more;
};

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

void choose_clips(const PackJob& job, Model& model, Notes& notes) {
  model.clips = picked_clips(std::move(model.clips), job.clips);
  if (!job.combines_clips.value_or(job.clips.empty() && sim::are_parts_of_one(model.clips))) return;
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

sim::Timeline timeline_of(const PackJob& job, std::span<const Clip> clips, double model_size,
                          Notes& notes) {
  double own_rate = 0;
  std::vector<std::string> names;
  for (const Clip& clip : clips) {
    own_rate = std::max(own_rate, key_rate(clip).value_or(0));
    names.push_back(clip.name);
  }
  if (job.looping_clips) check_patterns("looping_clips", *job.looping_clips, names, notes);
  sim::Timeline timeline{job.fps.value_or(usual_fps(own_rate))};
  for (const Clip& clip : clips) {
    const double start = job.start / timeline.fps;
    const double end = std::min(duration_of(clip), job.end.value_or(1e9) / timeline.fps);
    if (start > end + 1e-6) {
      throw Error(Fault::usage, "--start is {:g}, and \"{}\" ends at frame {:g}. Lower it.",
                  job.start, clip.name, std::round(end * timeline.fps));
    }
    const bool loops = job.looping_clips ? matches_any(*job.looping_clips, clip.name)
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

Mode choose_mode(const PackJob& job, const Model& model, const Mesh& bound, Notes& notes) {
  const bool has_morphs = animates_morphs(model);
  if (job.mode == Mode::rigid && !sim::is_rigid(bound))
    throw Error(Fault::usage,
                "its skin bends, so it is not rigid. Use --mode bone or --mode vertex.");
  if (job.mode && job.mode != Mode::vertex && has_morphs)
    notes.warn("dropped_morphs",
               "Its animated morph targets are left out. --mode vertex keeps them.");
  if (job.mode) return *job.mode;
  std::pair choice(Mode::rigid, "nothing bends");
  if (!sim::is_rigid(bound) || !job.more_meshes.empty()) choice = {Mode::bone, "it is skinned"};
  if (bound.weight_sets.size() > 1)
    choice = {Mode::vertex, "some vertices follow more than four bones"};
  if (has_morphs) choice = {Mode::vertex, "it animates morph targets"};
  notes.info("chose_mode",
             fmt::format("Packing in {} mode, as {}. --mode picks another.",
                         mode_names.at(static_cast<size_t>(choice.first)), choice.second));
  return choice.first;
}

void check_fits(const PackJob& job, Mode mode, size_t columns, size_t frames) {
  enforce(mode == Mode::vertex ? vertex_limit : piece_limit, columns);
  const size_t rows = (columns - 1) / job.pack.texture.max_width + 1;
  if (rows * frames > texel_limit.most) {
    throw Error(Fault::usage,
                "{} columns in {} frames need a texture {} texels high, over the limit of {}. "
                "Lower --fps, pack fewer "
                "clips with --clip, raise --max-width{}.",
                columns, frames, rows * frames, texel_limit.most,
                mode == Mode::vertex ? ", or use --mode bone" : "");
  }
  check_memory(job, bytes_a_texel * static_cast<double>(columns * frames));
}

Sampled sample_vertices(const PackJob& job, const std::function<Mesh(size_t)>& mesh_at,
                        const sim::Timeline& timeline) {
  auto [mesh, motion] = sim::follow_vertices(mesh_at, timeline, [&](size_t columns) {
    check_fits(job, Mode::vertex, columns, timeline.moments.size());
  });
  return {{Mode::vertex, std::move(mesh)}, std::move(motion)};
}

/// Another model's meshes, on this one's nodes of the same names.
Model on_skeleton_of(const Model& model, Model other) {
  const std::vector<std::string> names = node_names(model);
  Model joined{model.nodes, std::move(other.meshes), std::move(other.palette),
               std::move(other.skins)};
  const auto namesake = [&](size_t node) {
    const auto found =
        static_cast<size_t>(std::ranges::find(names, other.nodes[node].name) - names.begin());
    if (found < names.size()) return found;
    throw Error(Fault::input,
                "has a node \"{}\" that the model lacks. Export both from one skeleton.",
                other.nodes[node].name);
  };
  for (Node& node : joined.nodes) node.mesh = node.skin = std::nullopt;
  for (Skin& skin : joined.skins)
    std::ranges::transform(skin.joints, skin.joints.begin(), namesake);
  for (const size_t index : mesh_nodes(other)) {
    const Node& source = other.nodes[index];
    Node& node = source.skin ? joined.nodes.emplace_back() : joined.nodes[namesake(index)];
    std::tie(node.mesh, node.skin, node.morph_weights) =
        std::tie(source.mesh, source.skin, source.morph_weights);
  }
  return joined;
}

Sampled sample_model(const PackJob& job, Model& model, std::span<const Model> more, Notes& notes) {
  choose_clips(job, model, notes);
  const std::vector<size_t> nodes = mesh_nodes(model);
  const sim::Timeline timeline =
      timeline_of(job, model.clips, longest_side(bounds_of(parts_of(model))), notes);
  const std::vector<Mat4> resting = resting_places(model, timeline);
  std::vector<sim::Binding> bindings;
  Mesh mesh = sim::bind(model, nodes, resting, bindings);
  const Mode mode = choose_mode(job, model, mesh, notes);
  if (mode != Mode::bone && !more.empty())
    throw Error(Fault::usage,
                "only bone mode can share its textures. Add --mode bone, or drop --mesh.");
  if (mode == Mode::vertex) {
    return sample_vertices(
        job,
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
  }
  Sampled sampled{{mode, std::move(mesh)}};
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
  check_fits(job, mode, bindings.size(), timeline.moments.size());
  for (const sim::Binding& binding : bindings)
    sampled.followers.names.push_back(model.nodes[binding.node].name);
  sampled.motion =
      follow(model, bindings,
             mode == Mode::bone ? joint_pivots(bindings)
                                : sim::mass_pivots(sampled.followers.mesh, bindings.size()),
             timeline);
  return sampled;
}

Sampled sample_sequence(const PackJob& job, std::span<const io::Path> files, Notes& notes) {
  if (job.mode.value_or(Mode::vertex) != Mode::vertex)
    throw Error(Fault::usage, "is a sequence of meshes. Use --mode vertex.");
  notes.info("chose_mode",
             fmt::format("Packing {} numbered files in vertex mode, one a frame.", files.size()),
             files.size());
  const auto first = static_cast<size_t>(job.start);
  const auto last = std::min(static_cast<size_t>(job.end.value_or(1e9)), files.size() - 1);
  if (first > last)
    throw Error(Fault::usage, "--start is {}, and the last frame is {}. Lower it.", first, last);
  const Mesh rest = read_frame(files[first], job.import, nullptr);
  if (rest.triangles.empty())
    throw Error(Fault::input, "has no triangles. Export it with its meshes.");
  const auto mesh_at = [&](size_t frame) {
    return read_frame(files[first + frame], job.import, &rest);
  };
  const bool repeats_end = last > first && mesh_at(last - first).positions == rest.positions;
  const bool loops = job.looping_clips ? matches_any(*job.looping_clips, "sequence") : repeats_end;
  const size_t frames = last - first + (loops && repeats_end ? 0 : 1);
  enforce(frame_limit, frames);
  return sample_vertices(
      job, mesh_at,
      {job.fps.value_or(30), std::vector<sim::Moment>(frames), {{"sequence", 0, frames, loops}}});
}

/// Reads the job's files and lets go of them, so that they are not held beside the textures.
Sampled read_and_sample(PackJob job, std::vector<io::Path>& inputs, Notes& notes) {
  std::error_code ignored;
  if (job.input.stem().string().find('#') != std::string::npos &&
      !std::filesystem::exists(job.input, ignored)) {
    if (const std::vector<io::Path> files = find_sequence(job.input); !files.empty())
      job.input = files[0];
  }
  io::ModelFile file = read_animated(job, job.clip_files, notes);
  inputs = file.files;
  std::vector<Model> more;
  for (const io::Path& path : job.more_meshes) {
    io::ModelFile other = io::read_model(path, job.import.read, notes);
    inputs.insert(inputs.end(), other.files.begin(), other.files.end());
    more.push_back(
        blaming(path.string(), [&] { return on_skeleton_of(file.model, std::move(other.model)); }));
  }
  const std::vector<io::Path> sequence =
      file.model.clips.empty() ? find_sequence(job.input) : std::vector<io::Path>();
  inputs.insert(inputs.end(), sequence.begin(), sequence.end());
  Sampled sampled = blaming(job.input.string(), [&] {
    if (!file.model.clips.empty()) return sample_model(job, file.model, more, notes);
    if (sequence.size() > 1) return sample_sequence(job, sequence, notes);
    throw Error(Fault::input,
                "has no animation. Export it with its clips baked to keys, add --clips-from, or "
                "name one file of a "
                "numbered sequence. To simulate a fall, use `vatbake collapse`.");
  });
  sampled.followers.palette = std::move(file.model.palette);
  return sampled;
}

void check_format(const PackJob& job, const Bake& bake, Notes& notes) {
  const Mode mode = bake.manifest.mode;
  if (job.files.format == Format::sidefx && (mode != Mode::rigid || !bake.scale.texels.empty()))
    throw Error(Fault::usage, "--format sidefx holds only rigid pieces of even scale. Drop it.");
  if (mode == Mode::bone && std::ranges::count(job.files.engines, Engine::godot) > 0)
    notes.info("no_kit",
               "Writing no Godot 3 kit, as it has too few UV sets for bone mode. --mode vertex "
               "plays there.");
  if (mode == Mode::bone && !job.files.engines.empty() && job.pack.lookup_uv != 1)
    throw Error(Fault::usage, "The kits read bone weights from UV sets 1 and 2. Drop --lookup-uv.");
}

}  // namespace

BakeReport run_pack(PackJob job, Notes& notes, const Progress& progress) {
  check_paths(job);
  settle(job.files, job.pack, notes);

  Destination destination{job.output, job.files.name.value_or(default_name(job.input)), job.files};
  Bake bake;
  progress("sample", 0);
  with_threads(job.threads, [&] {
    Sampled sampled = read_and_sample(job, destination.inputs, notes);
    check_destination(destination);
    bake = blaming(job.input.string(), [&] {
      return pack(std::move(sampled.followers), sampled.motion, {}, job.pack);
    });
    for (Followers& followers : sampled.more) add_mesh(bake, std::move(followers));
  });
  progress("sample", 1);
  check_format(job, bake, notes);
  return write_bake(bake, recorded_values(pack_settings(job)), destination, notes);
}

}  // namespace vatbake::bake
