#include "bake/bones/graph.h"

#include "bake/bones/colliders.h"
#include "sim/core/assert.h"
#include "sim/core/names.h"
#include "sim/core/parallel.h"
#include "sim/pose/seams.h"

namespace vatbake::bake {
namespace {

constexpr double deep_penetration = 0.01;  // of the model's height

// For colliders on bones that are simulated later.
constexpr int most_passes = 6;
constexpr double passes_agree_within = 0.05 * degree;

using NodeList = std::vector<const GraphNode*>;

bool is_simulated(const GraphNode* node) {
  return traits_of(node->kind).is_simulated;
}

/// One pass of some nodes over a take.
class GraphRunner {
 public:
  GraphRunner(const Graph& graph, const ClipPlan& plan, uint64_t seed, sim::Take take)
      : graph_(graph), seed_(seed), take_(std::move(take)) {
    for (const auto& [name, value] : plan.point)
      parameters_[name] = {std::vector(take_.ticks, Vec3(value, 0, 0))};
    for (const Parameter& parameter : graph.parameters) {
      if (plan.point.contains(parameter.name)) continue;
      sim::Series series =
          blaming("parameter " + parameter.name, [&] { return evaluate(parameter, scope()); });
      parameters_[parameter.name] = std::move(series);
    }
  }

  [[nodiscard]] sim::Scope scope() { return {*take_.rig, take_, parameters_, seed_}; }
  [[nodiscard]] sim::Take& take() { return take_; }
  [[nodiscard]] bool wants_another_pass() const { return lookahead_.was_needed; }

  void run(const NodeList& nodes, const sim::Take* last_pass = nullptr) {
    lookahead_ = {std::vector<int>(take_.locals.size()), last_pass};
    for (const GraphNode* node : nodes) {
      for (const size_t bone : swinging_bones(*node, *take_.rig)) ++lookahead_.pending[bone];
    }
    const bool closes = graph_.closes_loops && take_.loops;
    const auto first_simulated = std::ranges::find_if(nodes, is_simulated);
    for (auto node = nodes.begin(); node != nodes.end(); ++node) {
      stop_if_cancelled();
      if (closes && node == first_simulated) close_seams(take_);
      if (!incoming_ && !graph_.surroundings.fitted.empty() &&
          std::holds_alternative<sim::Dynamics>((*node)->kind))
        incoming_ = take_;
      for (int side = 0; side < ((*node)->mirror ? 2 : 1); ++side)
        blaming((*node)->where, [&] { run_side(**node, side == 1); });
    }
    if (closes) close_seams(take_);
  }

  /// All but the clips themselves.
  [[nodiscard]] BakedClip result(std::span<const double> times) {
    for (const auto& [index, node, alpha, is_mirrored] : to_measure_) {
      const sim::Scope own{*take_.rig, take_, parameters_, seed_, is_mirrored, alpha};
      baked_.record.nodes[index].report.include(
          penetration_of(*node, graph_.surroundings, own, incoming_ ? *incoming_ : take_, times));
    }
    for (const auto& [name, series] : parameters_) {
      for (int axis = 0; axis < (series.is_point ? 3 : 1); ++axis) {
        std::vector<double>& values =
            baked_.record
                .parameters[series.is_point ? fmt::format("{}.{}", name, "xyz"[axis]) : name];
        for (const double time : times)
          values.push_back(std::round(series.values[take_.tick_at(time)][axis] * 1e4) / 1e4);
      }
    }
    return std::move(baked_);
  }

 private:
  /// A dynamics node that has run, and whose penetration is measured once all have.
  struct Swung {
    size_t record = 0;
    const sim::Dynamics* node = nullptr;
    std::vector<double> alpha;
    bool is_mirrored = false;
  };

  void run_side(const GraphNode& node, bool is_mirrored) {
    const std::string label = node.name.empty() ? fmt::format("node {}", node.number) : node.name;
    const auto* dynamics = std::get_if<sim::Dynamics>(&node.kind);
    const std::optional<sim::Take> untouched =
        node.is_optional ? std::optional(take_) : std::nullopt;
    try {
      sim::Scope own = scope();
      own.is_mirrored = is_mirrored;
      own.lookahead = &lookahead_;
      own.alpha = own.numbers(node.alpha);
      for (size_t tick = 0; tick < take_.ticks; ++tick) {
        own.alpha[tick] = std::clamp(own.alpha[tick], 0.0, 1.0);
        if (dynamics != nullptr && !take_.loops && graph_.settle > 0)
          own.alpha[tick] *=
              eased(take_.time_of(take_.ticks - 1 - tick), std::min(graph_.settle, take_.duration));
      }
      std::visit(
          [&](const auto& kind) {
            run_kind(kind, own, label + (is_mirrored ? " (mirrored)" : ""));
          },
          node.kind);
      if (dynamics != nullptr)
        to_measure_.push_back({baked_.record.nodes.size() - 1, dynamics, own.alpha, is_mirrored});
    } catch (const sim::MissingBone& error) {
      if (!untouched) throw;
      take_ = *untouched;
      baked_.notes.info("left_out",
                        fmt::format("Left out the optional {}, as {}", label, error.what()));
    }
  }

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
  sim::Take take_;
  std::optional<sim::Take> incoming_;  // before any swinging; only fitted colliders need it
  sim::Parameters parameters_;
  sim::Lookahead lookahead_;
  std::vector<Swung> to_measure_;
  BakedClip baked_;
};

bool have_same_turns(const sim::Take& a, const sim::Take& b) {
  for (size_t bone = 0; bone < a.locals.size(); ++bone) {
    for (size_t tick = 0; tick < a.locals[bone].size(); ++tick) {
      if (angle_between(a.local(bone, tick).turn, b.local(bone, tick).turn) > passes_agree_within)
        return false;
    }
  }
  return true;
}

/// Runs the nodes again for as long as a collider is found to be somewhere else.
std::unique_ptr<GraphRunner> run_passes(const Graph& graph, const NodeList& nodes,
                                        const ClipPlan& plan, uint64_t seed,
                                        const sim::Take& source) {
  std::unique_ptr<GraphRunner> last;
  for (int pass = 1;; ++pass) {
    auto runner = std::make_unique<GraphRunner>(graph, plan, seed, source);
    runner->run(nodes, last ? &last->take() : nullptr);
    if (!runner->wants_another_pass() || pass == most_passes ||
        (last && have_same_turns(runner->take(), last->take())))
      return runner;
    last = std::move(runner);
  }
}

/// That of the first blend that has one, or else the plan's own duration.
double one_cycle(const Graph& graph, const NodeList& nodes, const sim::Rig& rig,
                 const ClipPlan& plan, uint64_t seed) {
  GraphRunner runner(graph, plan, seed, take_of(rig, plan.source, 0, plan.fps));
  for (const GraphNode* node : nodes) {
    const auto* blend = std::get_if<sim::Blend>(&node->kind);
    if (blend == nullptr || blend->samples.empty()) continue;
    const double cycle = blaming(node->where, [&] { return cycle_of(*blend, runner.scope()); });
    if (cycle > 0) return cycle;
  }
  return plan.duration;
}

void describe(const ClipPlan& plan, bool is_additive, ClipRecord& record) {
  record.name = plan.source.name;
  record.duration = plan.duration;
  record.fps = plan.fps;
  record.loops = plan.loops;
  record.is_additive = is_additive;
  record.grid = plan.grid;
  record.point = plan.point;
}

void warn_of_seam(const sim::Take& take, BakedClip& baked) {
  const std::optional<sim::LoopSeam> seam = take.loops ? visible_seam(take) : std::nullopt;
  if (!seam) return;
  baked.has_seam = true;
  baked.notes.warn("not_a_loop",
                   fmt::format("{} is to loop, but {} ends {:.1f}° and {:.1f} cm from where it "
                               "starts. Add --close-loops, or do not loop this clip.",
                               take.name, take.rig->names[seam->bone], seam->angle / degree,
                               100 * seam->distance));
}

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

BakedClip bake_clip(const Graph& graph, const sim::Rig& rig, ClipPlan plan, uint64_t seed) {
  VATBAKE_ASSERT(plan.fps > 0);
  NodeList nodes;
  for (const GraphNode& node : graph.nodes) {
    if (plan.is_among(node.clips)) nodes.push_back(&node);
  }
  if (!plan.base.empty()) plan.source.tracks = find_clip(rig, plan.base).tracks;
  if (plan.lasts_one_cycle) plan.duration = one_cycle(graph, nodes, rig, plan, seed);
  const bool simulates = std::ranges::any_of(nodes, is_simulated);
  const bool is_additive = plan.is_among(graph.additive_clips);
  const std::vector<double> times = frame_times(plan.duration, plan.fps);
  const auto start = [&](double rate) {
    sim::Take take = take_of(rig, plan.source, plan.duration, rate, plan.is_new);
    take.loops = plan.loops;
    return take;
  };
  // A new or an additive clip has no keys of its own, so all that differs from rest is keyed.
  const auto finish = [&](const sim::Take& from, sim::Take& to) {
    if (is_additive) make_additive(to, graph.additive_reference);
    return plan.is_new || is_additive ? keyed_anew(plan.source, to, times)
                                      : with_changes(plan.source, from, to, times);
  };

  const sim::Take source = start(simulates ? sim::simulation_rate : plan.fps);
  const std::unique_ptr<GraphRunner> runner = run_passes(graph, nodes, plan, seed, source);
  BakedClip baked = runner->result(times);
  describe(plan, is_additive, baked.record);
  baked.record.deep = deep_penetration * rig.height;
  if (std::ranges::any_of(nodes,
                          [](const GraphNode* node) { return traits_of(node->kind).meets_ground; }))
    add_ground_guides(graph.surroundings.ground, runner->take(), baked.guides);
  if (!simulates) warn_of_seam(runner->take(), baked);
  baked.clip = finish(source, runner->take());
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
  std::erase_if(nodes, [&](const GraphNode* node) { return !simulates || is_simulated(node); });
  GraphRunner plain(graph, plan, seed, coarse);
  plain.run(nodes);
  if (simulates) warn_of_seam(plain.take(), baked);
  baked.before = finish(coarse, plain.take());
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
  std::vector<sim::AttachedShape> shapes = graph.surroundings.fitted;
  for (const sim::Collider& collider : graph.surroundings.colliders)
    std::ranges::copy(attached_shapes_of(collider, rig), std::back_inserter(shapes));
  for (const auto& [bone, shape, name, origin] : shapes) {
    guides.push_back({shape.kind == sim::ShapeKind::plane ? "plane" : "capsule",
                      bone ? rig.names[*bone] : "", shape.frame.move, shape.along,
                      Vec3(shape.radius)});
  }
  return guides;
}

}  // namespace vatbake::bake
