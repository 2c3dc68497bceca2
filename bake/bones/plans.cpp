#include "bake/bones/plans.h"

#include "bake/job/clip_choice.h"
#include "sim/core/limits.h"
#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

constexpr double usual_duration = 4;  // s, of a clip made from nothing
constexpr size_t most_grid_points = 1000;

struct NamedPlan {
  std::string name;
  ClipPlan plan;
};

/// One plan for each point of the grid, with its index along each axis added to its name.
std::vector<ClipPlan> grid_points(const NewClip& wanted, const ClipPlan& whole) {
  std::vector points{whole};
  for (const auto& [parameter, values] : wanted.grid) {
    if (points.size() * values.size() > most_grid_points)
      throw Error(Fault::usage, "the grid of \"{}\" has over {} points. List fewer values.",
                  wanted.name, most_grid_points);
    std::vector<ClipPlan> more;
    for (const ClipPlan& point : points) {
      for (size_t i = 0; i < values.size(); ++i) {
        ClipPlan& plan = more.emplace_back(point);
        plan.source.name += fmt::format("_{}", i);
        plan.grid = wanted.name;
        plan.point[parameter] = values[i];
        plan.lasts_one_cycle = !wanted.duration && wanted.base.empty();
      }
    }
    points = std::move(more);
  }
  return points;
}

void add_new_clip(const NewClip& wanted, const sim::Rig& rig, std::vector<NamedPlan>& all) {
  ClipPlan whole{.loops = wanted.loops, .is_new = true};
  if (const auto made = std::ranges::find(all, wanted.base, &NamedPlan::name); made != all.end()) {
    whole.base = wanted.base;
    whole.duration = made->plan.duration;
  } else if (!wanted.base.empty()) {
    whole.source = find_clip(rig, wanted.base);
    whole.duration = duration_of(whole.source);
  }
  whole.source.name = wanted.name;
  whole.duration = wanted.duration.value_or(whole.duration > 0 ? whole.duration : usual_duration);
  for (ClipPlan& plan : grid_points(wanted, whole)) {
    const std::string name = plan.source.name;
    if (std::ranges::count(rig.clips, name, &Clip::name) +
            std::ranges::count(all, name, &NamedPlan::name) >
        0)
      throw Error(Fault::usage, "there is a clip \"{}\" already. Give the new one another name.",
                  name);
    all.push_back({name, std::move(plan)});
  }
}

void check_clip_names(const Graph& graph, std::span<const NamedPlan> all, Notes& notes) {
  std::vector<std::string> names;
  for (const NamedPlan& each : all) {
    names.push_back(each.name);
    if (!each.plan.grid.empty()) names.push_back(each.plan.grid);
  }
  check_patterns("looping_clips", graph.looping_clips, names, notes);
  check_patterns("additive.clips", graph.additive_clips, names, notes);
  for (const GraphNode& node : graph.nodes) {
    if (!node.is_optional) check_patterns(node.where + ": clips", node.clips, names, notes);
  }
}

void add_sampled_clips(const NodeKind& kind, std::vector<std::string>& names) {
  std::visit(
      [&](const auto& node) {
        if constexpr (requires { node.source.clip; }) names.push_back(node.source.clip);
        if constexpr (requires { node.layering; }) names.push_back(node.layering.reference.clip);
        if constexpr (requires { node.samples; }) {
          for (const sim::Sample& sample : node.samples) names.push_back(sample.source.clip);
        }
        if constexpr (requires { node.poses; }) {
          for (const sim::Sample& pose : node.poses) names.push_back(pose.source.clip);
        }
        if constexpr (requires { node.get_ups; }) {
          for (const sim::ClipUse& use : node.get_ups) names.push_back(use.clip);
          if (node.follow) names.push_back(node.follow->clip);
        }
      },
      kind);
}

std::vector<std::string> clips_needed(const Graph& graph, const ClipPlan& plan) {
  std::vector names{plan.base};
  if (graph.additive_reference && plan.is_among(graph.additive_clips))
    names.push_back(graph.additive_reference->clip);
  for (const GraphNode& node : graph.nodes) {
    if (plan.is_among(node.clips)) add_sampled_clips(node.kind, names);
  }
  return names;
}

}  // namespace

bool ClipPlan::is_among(std::span<const std::string> patterns) const {
  return matches_any(patterns, source.name) || (!grid.empty() && matches_any(patterns, grid));
}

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
  for (const NewClip& wanted : new_clips) add_new_clip(wanted, rig, all);
  if (all.empty() || !graph.clips.empty()) {
    for (const Clip& clip : rig.clips) all.push_back({clip.name, {clip, duration_of(clip)}});
  }
  check_clip_names(graph, all, notes);

  std::vector<ClipPlan> plans;
  for (auto& [name, plan] : picked_clips(std::move(all), graph.clips)) {
    const double own_rate = key_rate(plan.source).value_or(0);
    plan.fps = graph.fps.value_or(usual_fps(own_rate));
    plan.loops = plan.loops || graph.loop || plan.is_among(graph.looping_clips);
    enforce(frame_limit, static_cast<uint64_t>(plan.duration * plan.fps));
    check_memory(max_memory, 3 * plan.duration * std::max(plan.fps, sim::simulation_rate) *
                                 static_cast<double>(rig.names.size() * sizeof(Transform)));
    plans.push_back(std::move(plan));
  }
  return plans;
}

std::vector<std::vector<size_t>> baking_rounds(const Graph& graph,
                                               std::span<const ClipPlan> plans) {
  std::vector<std::vector<size_t>> rounds;
  std::vector<size_t> left;
  for (size_t i = 0; i < plans.size(); ++i) left.push_back(i);
  while (!left.empty()) {
    std::vector<std::string> unbaked;
    for (const size_t i : left) {
      if (plans[i].is_new) unbaked.push_back(plans[i].source.name);
    }
    std::vector<size_t>& round = rounds.emplace_back();
    std::erase_if(left, [&](size_t i) {
      const std::vector<std::string> needed = clips_needed(graph, plans[i]);
      if (std::ranges::find_first_of(needed, unbaked) != needed.end()) return false;
      round.push_back(i);
      return true;
    });
    if (round.empty())
      throw Error(Fault::usage,
                  "{} cannot be made, as a clip cannot be sampled before it is done. Use `clips` "
                  "to say which clips each node works on.",
                  some_of(unbaked));
  }
  return rounds;
}

}  // namespace vatbake::bake
