#include "bake/bones/graph.h"

#include "sim/bones/dynamics.h"
#include "sim/ragdoll/fall.h"
#include "sim/scene/error.h"
#include "sim/scene/names.h"

namespace vatbake::bake {
namespace {

bool is_simulated(const GraphNode& node) {
  return std::holds_alternative<sim::Dynamics>(node.kind) ||
         std::holds_alternative<sim::Ragdoll>(node.kind);
}

class Runner {
 public:
  Runner(const BonesJob& job, sim::Take& take, BakedClip& baked)
      : job_(job), take_(take), baked_(baked) {
    for (const Parameter& parameter : job.parameters) {
      sim::Series series =
          blaming("parameter " + parameter.name, [&] { return evaluate(parameter, scope()); });
      parameters_[parameter.name] = std::move(series);
    }
  }

  void run(const GraphNode& node) {
    const std::string label =
        node.name.empty() ? fmt::format("node {}", &node - job_.nodes.data() + 1) : node.name;
    for (int side = 0; side < (node.mirror ? 2 : 1); ++side) {
      blaming(node.where, [&] {
        sim::Scope own = scope();
        own.is_mirrored = side == 1;
        own.alpha = own.numbers(node.alpha);
        for (double& alpha : own.alpha) alpha = std::clamp(alpha, 0.0, 1.0);
        std::visit(
            [&](const auto& kind) { apply(kind, own, label + (side == 1 ? " (mirrored)" : "")); },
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
  [[nodiscard]] sim::Scope scope() const { return {*take_.rig, take_, parameters_, job_.seed}; }

  template <class Kind>
  void apply(const Kind& kind, const sim::Scope& own, const std::string& /*label*/) {
    sim::apply(kind, own);
  }

  void apply(const sim::Dynamics& kind, const sim::Scope& own, const std::string& label) {
    baked_.record.nodes.push_back({label, sim::apply(kind, job_.surroundings, own)});
  }

  void apply(const sim::FootPlacement& kind, const sim::Scope& own, const std::string& /*label*/) {
    sim::apply(kind, job_.ground, own);
  }

  void apply(const sim::Ragdoll& kind, const sim::Scope& own, const std::string& label) {
    const sim::FallReport fall = sim::apply(kind, job_.ground, own);
    baked_.record.nodes.push_back({label, {.limit_error = fall.limit_error}});
    for (const sim::DollPart& part : fall.parts)
      baked_.guides.push_back(
          {"capsule", own.rig.names[part.bone], part.from, part.to - part.from, Vec3(part.radius)});
    if (!fall.get_up.empty()) {
      baked_.record.get_ups.push_back(fall.get_up);
      baked_.notes.info(
          "get_up",
          fmt::format(
              R"(In {}, it lies still at {:.2f} s and gets up with "{}", whose first pose is {:.2g} m off.)",
              take_.name, *fall.rest_time, fall.get_up, fall.mismatch));
    }
    if (!kind.get_ups.empty() && (!fall.rest_time || fall.end_time > take_.duration)) {
      baked_.notes.warn(
          "unfinished_fall",
          fmt::format("{} ends before it is up again. Give it a duration of {} s.", take_.name,
                      fall.rest_time ? fmt::format("{:.1f}", fall.end_time + 0.05)
                                     : fmt::format("more than {:g}", take_.duration)));
    }
  }

  const BonesJob& job_;
  sim::Take& take_;
  BakedClip& baked_;
  sim::Parameters parameters_;
};

void reduce(Clip& clip, size_t first_baked, const BonesJob& job, const sim::Rig& rig) {
  for (Track& track : std::span(clip.tracks).subspan(first_baked)) {
    const std::optional<size_t>& parent = rig.parents[track.node];
    const double metres = parent ? rig.rest_world[*parent].scale.length() / std::sqrt(3) : 1;
    if (track.property == Property::turn && job.turn_tolerance > 0)
      track = reduced(track, job.turn_tolerance);
    if (track.property == Property::move && job.move_tolerance > 0)
      track = reduced(track, job.move_tolerance / metres);
  }
}

void add_link_guides(const sim::Link& link, const Transform& box, const std::string& bone,
                     std::vector<Guide>& guides) {
  guides.push_back({"box", bone, box.move, link.tip, box.scale});
  bool has_ranges = false;
  for (int axis = 0; axis < 3; ++axis) {
    const sim::Range& range = link.angles[static_cast<size_t>(axis)];
    Vec3 about(0);
    about[axis] = 1;
    has_ranges = has_ranges || range != sim::Range();
    if (range != sim::Range() && range != sim::locked)
      guides.push_back({"arc", bone, about, link.tip, {range.low, range.high, 0}});
  }
  if (!has_ranges && link.cone != sim::Range())
    guides.push_back({"cone", bone, Vec3(0), link.tip, {link.cone.high, 0, 0}});
}

bool meets_ground(const GraphNode& node) {
  return std::holds_alternative<sim::FootPlacement>(node.kind) ||
         std::holds_alternative<sim::Ragdoll>(node.kind);
}

/// A grid draped over the ground, round where the hips go.
void add_ground_guides(const sim::Ground& ground, const sim::Take& take,
                       std::vector<Guide>& guides) {
  if (ground.slope == 0 && !ground.mesh) return;
  Box3 box;
  for (size_t tick = 0; tick < take.ticks; ++tick)
    box.extendBy(take.world(take.rig->hips, tick).move);
  box = grown(box, 0.4 * take.rig->size);
  constexpr int cells = 8;
  const auto corner = [&](int x, int z) {
    return ground.under(box.min + box.size() * Vec3(x, cells, z) / cells).first;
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

BakedClip bake_clip(const BonesJob& job, const sim::Rig& rig, const ClipPlan& plan) {
  std::vector<const GraphNode*> nodes;
  for (const GraphNode& node : job.nodes) {
    if (matches_any(node.clips, plan.source.name)) nodes.push_back(&node);
  }
  const bool simulates =
      std::ranges::any_of(nodes, [](const GraphNode* node) { return is_simulated(*node); });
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
  Runner runner(job, take, baked);
  for (const GraphNode* node : nodes) runner.run(*node);
  runner.record_parameters(times);
  if (std::ranges::any_of(nodes, [](const GraphNode* node) { return meets_ground(*node); }))
    add_ground_guides(job.ground, take, baked.guides);
  baked.clip = finish(source, take);
  const auto is_baked = [&](const Track& track) {
    return plan.is_new || std::ranges::none_of(plan.source.tracks, [&](const Track& old) {
             return old.values == track.values;
           });
  };
  reduce(baked.clip,
         static_cast<size_t>(std::ranges::find_if(baked.clip.tracks, is_baked) -
                             baked.clip.tracks.begin()),
         job, rig);

  const sim::Take coarse = start(plan.fps);
  sim::Take unsimulated = coarse;
  BakedClip unused;
  Runner plain(job, unsimulated, unused);
  for (const GraphNode* node : nodes) {
    if (simulates && !is_simulated(*node)) plain.run(*node);
  }
  baked.before = finish(coarse, unsimulated);
  return baked;
}

std::vector<Guide> guides_of(const BonesJob& job, const sim::Rig& rig) {
  std::vector<Guide> guides;
  sim::Take unused;
  const sim::Parameters none;
  for (const GraphNode& node : job.nodes) {
    const auto* dynamics = std::get_if<sim::Dynamics>(&node.kind);
    for (int side = 0; dynamics != nullptr && side < (node.mirror ? 2 : 1); ++side) {
      const auto strands = blaming(node.where, [&] {
        return strands_of(*dynamics, job.surroundings.colliders, {rig, unused, none, 0, side == 1});
      });
      for (const sim::Strand& strand : strands) {
        for (size_t i = 0; i < strand.links.size(); ++i)
          add_link_guides(strand.links[i], strand.boxes[i], rig.names[strand.bones[i]], guides);
      }
    }
  }
  for (const sim::Collider& collider : job.surroundings.colliders) {
    for (const auto& [bone, shape] : mounts_of(collider, rig)) {
      guides.push_back({shape.kind == sim::ShapeKind::plane ? "plane" : "capsule",
                        bone ? rig.names[*bone] : "", shape.frame.move, shape.along,
                        Vec3(shape.radius)});
    }
  }
  return guides;
}

}  // namespace vatbake::bake
