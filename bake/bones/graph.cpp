#include "bake/bones/graph.h"

#include "sim/bones/dynamics.h"
#include "sim/core/assert.h"
#include "sim/core/error.h"
#include "sim/core/names.h"
#include "sim/core/parallel.h"
#include "sim/ragdoll/fall.h"

namespace vatbake::bake {
namespace {

class GraphRunner {
 public:
  GraphRunner(const Graph& graph, uint64_t seed, sim::Take& take, BakedClip& baked)
      : graph_(graph), seed_(seed), take_(take), baked_(baked) {
    for (const Parameter& parameter : graph.parameters) {
      sim::Series series =
          blaming("parameter " + parameter.name, [&] { return evaluate(parameter, scope()); });
      parameters_[parameter.name] = std::move(series);
    }
  }

  void run(const GraphNode& node) {
    stop_if_cancelled();
    const std::string label =
        node.name.empty() ? fmt::format("node {}", &node - graph_.nodes.data() + 1) : node.name;
    for (int side = 0; side < (node.mirror ? 2 : 1); ++side) {
      blaming(node.where, [&] {
        sim::Scope own = scope();
        own.is_mirrored = side == 1;
        own.alpha = own.numbers(node.alpha);
        for (double& alpha : own.alpha) alpha = std::clamp(alpha, 0.0, 1.0);
        std::visit(
            [&](const auto& kind) {
              run_kind(kind, own, label + (side == 1 ? " (mirrored)" : ""));
            },
            node.kind);
      });
    }
  }

  void record_parameters(std::span<const double> times) const {
    for (const auto& [name, series] : parameters_) {
      for (int axis = 0; axis < (series.is_point ? 3 : 1); ++axis) {
        std::vector<double>& values =
            baked_.record
                .parameters[series.is_point ? fmt::format("{}.{}", name, "xyz"[axis]) : name];
        for (const double time : times) {
          const auto tick = static_cast<size_t>(std::lround(time / std::max(take_.step(), 1e-9)));
          values.push_back(std::round(series.values[tick][axis] * 1e4) / 1e4);
        }
      }
    }
  }

 private:
  [[nodiscard]] sim::Scope scope() const { return {*take_.rig, take_, parameters_, seed_}; }

  template <class Kind>
  void run_kind(const Kind& kind, const sim::Scope& own, const std::string& label) {
    if constexpr (requires { apply(kind, own); }) {
      apply(kind, own);
    } else {
      const sim::NodeReport report = apply(kind, graph_.surroundings, own);
      if (Kind::traits.is_simulated) baked_.record.nodes.push_back({label, report.solve});
      if (!report.get_up.empty()) baked_.record.get_ups.push_back(report.get_up);
      baked_.guides.insert(baked_.guides.end(), report.guides.begin(), report.guides.end());
      for (const Note& note : report.notes.all) baked_.notes.add(note);
    }
  }

  const Graph& graph_;
  uint64_t seed_;
  sim::Take& take_;
  BakedClip& baked_;
  sim::Parameters parameters_;
};

void reduce(Clip& clip, size_t first_baked, const Graph& graph, const sim::Rig& rig) {
  for (Track& track : std::span(clip.tracks).subspan(first_baked)) {
    const std::optional<size_t>& parent = rig.parents[track.node];
    const double metres = parent ? rig.rest_world[*parent].scale.length() / std::sqrt(3) : 1;
    if (track.property == Property::turn && graph.turn_tolerance > 0)
      track = reduced(track, graph.turn_tolerance);
    if (track.property == Property::move && graph.move_tolerance > 0)
      track = reduced(track, graph.move_tolerance / metres);
  }
}

/// A grid draped over the ground, round where the hips go.
void add_ground_guides(const sim::Ground& ground, const sim::Take& take,
                       std::vector<sim::Guide>& guides) {
  if (ground.normal == Vec3(0, 1, 0) && !ground.mesh) return;
  Box3 box;
  for (size_t tick = 0; tick < take.ticks; ++tick)
    box.extendBy(take.world(take.rig->hips, tick).move);
  box = grown(box, 0.4 * take.rig->size);
  constexpr int cells = 8;
  const auto corner = [&](int x, int z) {
    return ground_under(ground, box.min + box.size() * Vec3(x, cells, z) / cells).point;
  };
  for (int across = 0; across <= cells; ++across) {
    for (int along = 0; along < cells; ++along) {
      guides.push_back({"line", "", corner(across, along),
                        corner(across, along + 1) - corner(across, along), Vec3(0)});
      guides.push_back({"line", "", corner(along, across),
                        corner(along + 1, across) - corner(along, across), Vec3(0)});
    }
  }
}

}  // namespace

BakedClip bake_clip(const Graph& graph, const sim::Rig& rig, const ClipPlan& plan, uint64_t seed) {
  VATBAKE_ASSERT(plan.fps > 0);
  std::vector<const GraphNode*> nodes;
  for (const GraphNode& node : graph.nodes) {
    if (matches_any(node.clips, plan.source.name)) nodes.push_back(&node);
  }
  const bool simulates = std::ranges::any_of(
      nodes, [](const GraphNode* node) { return traits_of(node->kind).is_simulated; });
  const std::vector<double> times = frame_times(plan.duration, plan.fps);
  const auto start = [&](double rate) {
    sim::Take take = take_of(rig, plan.source, plan.duration, rate, plan.is_new);
    take.loops = plan.loops;
    return take;
  };
  // A new clip has no keys of its own, so all that differs from rest is keyed.
  const auto finish = [&](const sim::Take& from, const sim::Take& to) {
    return plan.is_new ? keyed_anew(plan.source, to, times)
                       : with_changes(plan.source, from, to, times);
  };

  BakedClip baked{.record = {plan.source.name, plan.duration, plan.fps, plan.loops}};
  const sim::Take source = start(simulates ? sim::simulation_rate : plan.fps);
  sim::Take take = source;
  GraphRunner runner(graph, seed, take, baked);
  for (const GraphNode* node : nodes) runner.run(*node);
  runner.record_parameters(times);
  if (std::ranges::any_of(nodes,
                          [](const GraphNode* node) { return traits_of(node->kind).meets_ground; }))
    add_ground_guides(graph.surroundings.ground, take, baked.guides);
  baked.clip = finish(source, take);
  const auto is_baked = [&](const Track& track) {
    return plan.is_new || std::ranges::none_of(plan.source.tracks, [&](const Track& old) {
             return old.values == track.values;
           });
  };
  reduce(baked.clip,
         static_cast<size_t>(std::ranges::find_if(baked.clip.tracks, is_baked) -
                             baked.clip.tracks.begin()),
         graph, rig);

  const sim::Take coarse = start(plan.fps);
  sim::Take unsimulated = coarse;
  BakedClip unused;
  GraphRunner plain(graph, seed, unsimulated, unused);
  for (const GraphNode* node : nodes) {
    if (simulates && !traits_of(node->kind).is_simulated) plain.run(*node);
  }
  baked.before = finish(coarse, unsimulated);
  return baked;
}

std::vector<sim::Guide> guides_of(const Graph& graph, const sim::Rig& rig) {
  std::vector<sim::Guide> guides;
  sim::Take unused;
  const sim::Parameters none;
  for (const GraphNode& node : graph.nodes) {
    for (int side = 0; side < (node.mirror ? 2 : 1); ++side) {
      const sim::Scope scope{rig, unused, none, 0, side == 1};
      const auto add = [&](const auto& kind) {
        if constexpr (requires { guides_of(kind, graph.surroundings, scope); })
          std::ranges::copy(guides_of(kind, graph.surroundings, scope), std::back_inserter(guides));
      };
      blaming(node.where, [&] { std::visit(add, node.kind); });
    }
  }
  for (const sim::Collider& collider : graph.surroundings.colliders) {
    for (const auto& [bone, shape] : attached_shapes_of(collider, rig)) {
      guides.push_back({shape.kind == sim::ShapeKind::plane ? "plane" : "capsule",
                        bone ? rig.names[*bone] : "", shape.frame.move, shape.along,
                        Vec3(shape.radius)});
    }
  }
  return guides;
}

}  // namespace vatbake::bake
