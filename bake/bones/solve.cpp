#include "bake/bones/solve.h"

#include <set>

#include "bake/bones/presets.h"
#include "bake/job/clip_choice.h"
#include "io/files/csv.h"
#include "sim/core/limits.h"

namespace vatbake::bake {
namespace {

constexpr double usual_duration = 4;  // s, of a clip made from nothing
constexpr double noticeable_blend = 0.1 * degree;

struct NamedPlan {
  std::string name;
  ClipPlan plan;
};

std::vector<ClipPlan> plan_clips(const Graph& graph, const sim::Rig& rig,
                                 const std::optional<double>& max_memory, Notes& notes) {
  std::vector<NewClip> new_clips = graph.new_clips;
  if (rig.clips.empty() && new_clips.empty()) {
    notes.info("no_clips",
               "The model has no clips, so this makes \"still\" from its rest pose. --clips-from "
               "adds some.");
    new_clips.push_back({"still"});
  }
  std::vector<NamedPlan> all;
  for (const NewClip& wanted : new_clips) {
    if (std::ranges::count(rig.clips, wanted.name, &Clip::name) +
            std::ranges::count(all, wanted.name, &NamedPlan::name) >
        0)
      throw Error(Fault::usage, "there is a clip \"{}\" already. Give the new one another name.",
                  wanted.name);
    Clip base = wanted.base.empty() ? Clip() : find_clip(rig, wanted.base);
    base.name = wanted.name;
    const double duration =
        wanted.duration.value_or(duration_of(base) > 0 ? duration_of(base) : usual_duration);
    all.push_back({wanted.name, {std::move(base), duration, 0, wanted.loops, true}});
  }
  if (all.empty() || !graph.clips.empty()) {
    for (const Clip& clip : rig.clips) all.push_back({clip.name, {clip, duration_of(clip)}});
  }
  std::vector<std::string> names;
  for (const NamedPlan& each : all) names.push_back(each.name);
  check_patterns("looping_clips", graph.looping_clips, names, notes);
  for (const GraphNode& node : graph.nodes)
    check_patterns(node.where + ": clips", node.clips, names, notes);

  std::vector<ClipPlan> plans;
  for (auto& [name, plan] : picked_clips(std::move(all), graph.clips)) {
    const double own_rate = key_rate(plan.source).value_or(0);
    plan.fps = graph.fps.value_or(usual_fps(own_rate));
    plan.loops = plan.loops || graph.loop || matches_any(graph.looping_clips, name);
    enforce(frame_limit, static_cast<uint64_t>(plan.duration * plan.fps));
    check_memory(max_memory, 3 * plan.duration * std::max(plan.fps, sim::simulation_rate) *
                                 static_cast<double>(rig.names.size() * sizeof(Transform)));
    plans.push_back(std::move(plan));
  }
  return plans;
}

void complete_graph(Graph& graph, const io::Springs& springs, const sim::Rig& rig, bool adds_clips,
                    Notes& notes) {
  for (const std::string& chain : graph.chains) graph.nodes.push_back(tail_node(chain));
  if (graph.vrm_springs && !springs.joints.empty()) {
    const size_t before = graph.nodes.size();
    add_springs(springs, rig, graph);
    notes.info("vrm_springs",
               fmt::format("Made {} of the VRM's spring bones.",
                           counted(graph.nodes.size() - before, "node")),
               graph.nodes.size() - before);
  }
  if (!graph.nodes.empty() || adds_clips || !graph.new_clips.empty()) return;
  const std::vector<std::string> chains = likely_chains(rig);
  throw Error(Fault::usage, "there is nothing to bake. Add --chain {}, or a job file with nodes.",
              chains.empty() ? "ROOT:TIP" : chains[0]);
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

void report(const ClipRecord& clip, Notes& notes) {
  for (const auto& [name, figures] : clip.nodes) {
    if (figures.capped_ticks > 0) {
      notes.warn("substep_cap",
                 fmt::format("{} in {}: {} wanted more substeps than solver.max_substeps. Raise "
                             "it, or see whether a "
                             "collider or a pin fights a limit.",
                             name, clip.name, counted(figures.capped_ticks, "step")),
                 figures.capped_ticks);
    }
    if (figures.blended > noticeable_blend) {
      notes.info("loop_blended",
                 fmt::format(
                     "{} in {} never repeats, so {:.2g}° was blended out. More damping settles it.",
                     name, clip.name, figures.blended / degree));
    }
  }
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
                        bool adds_clips, uint64_t seed, const std::optional<double>& max_memory,
                        Notes& notes, const Progress& progress) {
  const sim::Rig rig = sim::rig_of(file.model);
  const std::vector<ClipPlan> plans = blaming(input.string(), [&] {
    complete_graph(graph, file.springs, rig, adds_clips, notes);
    return plan_clips(graph, rig, max_memory, notes);
  });
  SolvedClips solved{std::vector<BakedClip>(plans.size()), guides_of(graph, rig)};
  progress("solve", 0);
  parallel_for(plans.size(), 1,
               [&](size_t i) { solved.clips[i] = bake_clip(graph, rig, plans[i], seed); });
  add_missing_rest_keys(solved.clips, plans, rig.rest);
  progress("solve", 1);
  for (const BakedClip& each : solved.clips) {
    for (const Note& note : each.notes.all) notes.add(note);
    report(each.record, notes);
  }
  return solved;
}

}  // namespace vatbake::bake
