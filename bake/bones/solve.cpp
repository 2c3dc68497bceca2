#include "bake/bones/solve.h"

#include <set>

#include "bake/bones/colliders.h"
#include "bake/bones/presets.h"
#include "io/files/csv.h"
#include "sim/core/names.h"
#include "sim/core/parallel.h"

namespace vatbake::bake {
namespace {

constexpr double noticeable_blend = 0.1 * degree;

void complete_graph(Graph& graph, const io::Springs& springs, const sim::Rig& rig,
                    bool changes_clips, Notes& notes) {
  for (const std::string& chain : graph.chains) graph.nodes.push_back(tail_node(chain));
  if (graph.vrm_springs && !springs.joints.empty()) {
    const size_t before = graph.nodes.size();
    add_springs(springs, rig, graph);
    notes.info("vrm_springs",
               fmt::format("Made {} of the VRM's spring bones.",
                           counted(graph.nodes.size() - before, "node")),
               graph.nodes.size() - before);
  }
  for (size_t i = 0; i < graph.nodes.size(); ++i) graph.nodes[i].number = i + 1;
  if (!graph.nodes.empty() || changes_clips || graph.closes_loops ||
      !graph.additive_clips.empty() || !graph.new_clips.empty())
    return;
  const std::vector<LikelyChain> chains = likely_chains(rig);
  throw Error(Fault::usage, "there is nothing to bake. Add --chain {}, or a job file with nodes.",
              chains.empty() ? "ROOT:TIP" : chains[0].chain);
}

sim::Signal recorded_signal(const Parameter& parameter, io::Inputs& inputs) {
  std::vector<std::string> names =
      parameter.columns.empty() ? std::vector{parameter.name} : parameter.columns;
  if (names.size() != 1 && names.size() != 3)
    throw Error(Fault::usage,
                "parameter {} has {} columns. Name one for a number, or three for a point.",
                parameter.name, names.size());
  names.insert(names.begin(), parameter.time_column);
  const io::Bytes bytes = inputs.read(*parameter.csv);
  return blaming(parameter.csv->string(), [&] {
    const std::vector<std::vector<double>> rows = io::read_columns(bytes, names);
    sim::Signal signal{.is_point = names.size() == 4};
    for (const std::vector<double>& row : rows) {
      if (!signal.keys.empty() && row[0] - rows[0][0] < signal.keys.back().at)
        throw Error(Fault::input, "its time goes back to {:g} s. Sort it by {}.", row[0], names[0]);
      signal.keys.push_back({row[0] - rows[0][0],
                             signal.is_point ? Vec3(row[1], row[2], row[3]) : Vec3(row[1], 0, 0)});
    }
    return signal;
  });
}

/// Blender and some engines leave a bone that a clip does not key as the last clip had it. So what
/// the bake has newly keyed in one clip, it keys at rest in the others.
void add_missing_rest_keys(std::span<BakedClip> baked, std::span<const ClipPlan> plans,
                           const Pose& rest) {
  const auto keys = [](const Clip& clip, size_t node, Property property) {
    return std::ranges::any_of(clip.tracks, [&](const Track& track) {
      return track.node == node && track.property == property;
    });
  };
  std::set<std::pair<size_t, Property>> added;
  for (size_t i = 0; i < baked.size(); ++i) {
    for (const Track& track : baked[i].clip.tracks) {
      if (!keys(plans[i].source, track.node, track.property))
        added.emplace(track.node, track.property);
    }
  }
  for (BakedClip& each : baked) {
    const std::set<double> ends{0, duration_of(each.clip)};
    for (const auto& [node, property] : added) {
      if (keys(each.clip, node, property)) continue;
      Track& track = each.clip.tracks.emplace_back(Track{node, property});
      for (const double time : ends) add_key(track, time, rest[node]);
    }
  }
}

void report(const BakedClip& baked, Notes& notes) {
  const ClipRecord& clip = baked.record;
  for (const auto& [name, figures] : clip.nodes) {
    if (figures.penetration > clip.deep) {
      notes.warn("deep_penetration",
                 fmt::format("{}: {}. Move or shrink the collider, or widen the bone's limits.",
                             name, penetration_text(clip, figures)));
    }
    if (figures.capped_ticks > 0) {
      notes.warn("substep_cap",
                 fmt::format("{}: {} wanted more substeps than solver.max_substeps, {}. Raise it, "
                             "or see whether a collider or a pin fights a limit.",
                             name, counted(figures.capped_ticks, "step"), cap_text(clip, figures)),
                 figures.capped_ticks);
    }
    if (figures.blended > noticeable_blend && !baked.has_seam) {
      notes.info("loop_blended",
                 fmt::format(
                     "{} in {} never repeats, so {:.2g}° was blended out. More damping settles it.",
                     name, clip.name, figures.blended / degree));
    }
  }
}

/// Each round's new clips join the rig's, for later rounds to sample.
std::vector<BakedClip> bake_clips(const Graph& graph, sim::Rig rig, std::span<const ClipPlan> plans,
                                  std::span<const std::vector<size_t>> rounds, uint64_t seed) {
  std::vector<BakedClip> baked(plans.size());
  std::vector<Clip> known;
  if (rounds.size() > 1) known.assign(rig.clips.begin(), rig.clips.end());
  for (const std::vector<size_t>& round : rounds) {
    parallel_for(round.size(), 1,
                 [&](size_t i) { baked[round[i]] = bake_clip(graph, rig, plans[round[i]], seed); });
    if (&round == &rounds.back()) break;
    for (const size_t i : round) {
      if (plans[i].is_new) known.push_back(baked[i].clip);
    }
    rig.clips = known;
  }
  return baked;
}

}  // namespace

Graph read_side_files(Graph graph, io::Inputs& inputs, Notes& notes) {
  for (Parameter& parameter : graph.parameters) {
    if (parameter.csv) parameter.value = recorded_signal(parameter, inputs);
  }
  const auto& [level, slope, uphill, mesh] = graph.ground;
  graph.surroundings.ground = sim::sloped_ground(level, slope, uphill);
  if (!mesh) return graph;
  Mesh whole;
  for (Part& part : parts_of(io::read_model(*mesh, {}, inputs, notes).model))
    append(whole, std::move(part.mesh));
  graph.surroundings.ground.mesh.emplace(triangles_of(whole));
  return graph;
}

SolvedClips solve_clips(const io::ModelFile& file, const io::Path& input, Graph graph,
                        bool changes_clips, uint64_t seed, const std::optional<double>& max_memory,
                        Notes& notes, const Progress& progress) {
  const sim::Rig rig = sim::rig_of(file.model);
  const std::vector<ClipPlan> plans = blaming(input.string(), [&] {
    complete_graph(graph, file.springs, rig, changes_clips, notes);
    drop_missing(graph, rig, notes);
    return plan_clips(graph, rig, max_memory, notes);
  });
  const std::vector<std::vector<size_t>> rounds =
      blaming(input.string(), [&] { return baking_rounds(graph, plans); });
  place_colliders(graph, rig);
  SolvedClips solved{.guides = guides_of(graph, rig)};
  progress("solve", 0);
  solved.clips = bake_clips(graph, rig, plans, rounds, seed);
  add_missing_rest_keys(solved.clips, plans, rig.rest);
  progress("solve", 1);
  std::set<std::string> said;
  for (const BakedClip& each : solved.clips) {
    for (const Note& note : each.notes.all) {
      if (said.insert(note.message).second) notes.add(note);
    }
    report(each, notes);
  }
  return solved;
}

}  // namespace vatbake::bake
