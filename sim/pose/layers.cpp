#include "sim/pose/layers.h"

#include "sim/core/error.h"
#include "sim/pose/blend_space.h"
#include "sim/settings/signal_codecs.h"

namespace vatbake::sim {
namespace {

std::vector<double> mask_of(const Layering& layering, const Scope& scope) {
  const Rig& rig = scope.rig;
  const std::vector<size_t> roots = scope.bones(layering.mask);
  const std::vector<size_t> stops = scope.bones(layering.except);
  std::vector<double> weights(rig.names.size(), roots.empty() ? 1 : 0);
  for (size_t bone = 0; bone < weights.size(); ++bone) {
    const double above = rig.parents[bone] ? weights[*rig.parents[bone]] : weights[bone];
    const bool is_in = above > 0 || std::ranges::count(roots, bone) > 0;
    weights[bone] = is_in && std::ranges::count(stops, bone) == 0
                        ? std::min(above + 1 / (layering.falloff + 1), 1.0)
                        : 0;
  }
  return weights;
}

Transform added(const Transform& base, const Transform& pose, const Transform& reference) {
  if (pose == reference) return base;
  return {base.move + pose.move - reference.move, base.turn * ~reference.turn * pose.turn,
          base.scale * relative(reference, pose).scale};
}

class LayerMixer {
 public:
  LayerMixer(const Layering& layering, const Scope& scope)
      : layering_(layering),
        scope_(scope),
        mask_(mask_of(layering, scope)),
        reference_(Playback(layering.reference, scope.rig).at(0)),
        reference_world_(world_pose(scope.rig, reference_)) {}

  [[nodiscard]] double alpha(size_t tick) const {
    const double time = scope_.take.time_of(tick);
    return scope_.alpha[tick] * eased(time - layering_.start, layering_.fade_in) *
           (layering_.end ? eased(*layering_.end - time, layering_.fade_out) : 1);
  }

  void write(const Pose& pose, size_t tick) const {
    Take& take = scope_.take;
    const double strength = alpha(tick);
    const Pose world = layering_.in_mesh_space ? world_pose(scope_.rig, pose) : Pose();
    const Pose incoming =
        layering_.in_mesh_space ? world_pose(scope_.rig, take.pose(tick)) : Pose();
    for (size_t bone = 0; bone < pose.size(); ++bone) {
      const double weight = strength * mask_[bone];
      if (weight == 0) continue;
      const Transform& base = take.local(bone, tick);
      Transform goal =
          layering_.is_additive ? added(base, pose[bone], reference_[bone]) : pose[bone];
      if (weight < 1) goal = mix(base, goal, weight);
      if (layering_.in_mesh_space) {
        const Quat& before = incoming[bone].turn;
        const Quat wanted = layering_.is_additive
                                ? world[bone].turn * ~reference_world_[bone].turn * before
                                : world[bone].turn;
        goal.turn = relative(take.world(scope_.rig.parents[bone], tick),
                             {.turn = slerp(before, wanted, weight)})
                        .turn;
      }
      take.set_local(bone, tick, goal);
    }
  }

 private:
  const Layering& layering_;
  const Scope& scope_;
  std::vector<double> mask_;
  Pose reference_;
  Pose reference_world_;
};

/// Each sample's weight in each tick.
std::vector<std::vector<double>> weights_of(const Blend& node, const Scope& scope) {
  std::vector<std::vector<double>> weights(scope.take.ticks);
  if (!node.x) {
    for (const Sample& sample : node.samples) {
      const std::vector<double> own = scope.numbers(sample.weight);
      for (size_t tick = 0; tick < own.size(); ++tick)
        weights[tick].push_back(std::max(own[tick], 0.0));
    }
    return weights;
  }
  std::vector<Vec2> points;
  for (const Sample& sample : node.samples) {
    if (std::count(points.begin(), points.end(), sample.at) > 0)
      throw Error(Fault::usage, "two samples are at [{:g}, {:g}]. Give each a place of its own.",
                  sample.at.x, sample.at.y);
    points.push_back(sample.at);
  }
  const std::vector<double> x = scope.numbers(*node.x);
  const std::vector<double> y = scope.numbers(node.y);
  for (size_t tick = 0; tick < weights.size(); ++tick)
    weights[tick] = blend_weights(points, {x[tick], y[tick]});
  return weights;
}

class SampleBlender {
 public:
  SampleBlender(const Blend& node, const Rig& rig)
      : node_(node), cycles_(node.samples.size()), travelled_(rig.names.size(), Vec3(0)) {
    for (const Sample& sample : node.samples) players_.emplace_back(sample.source, rig);
  }

  /// Weights must sum to 1.
  void advance(std::span<const double> weights, double seconds) {
    const auto keeps_phase = [&](const Playback& player) {
      return node_.syncs && player.loops() && player.duration() > 0;
    };
    Vec2 mean(0);  // the weighted length of the cycles, and their weight
    for (size_t i = 0; i < players_.size(); ++i) {
      if (keeps_phase(players_[i])) mean += Vec2(players_[i].duration(), 1) * (weights[i] + 1e-12);
    }
    for (size_t i = 0; i < players_.size(); ++i) {
      if (players_[i].duration() == 0) continue;
      const double step =
          seconds / (keeps_phase(players_[i]) ? mean.x / mean.y : players_[i].duration());
      cycles_[i] += step;
      for (const auto& [bone, way] : players_[i].travel())
        travelled_[bone] += way * (step * weights[i]);
    }
  }

  /// Each quaternion takes the sign of the heaviest sample's, so the samples' order cannot matter.
  const Pose& pose(std::span<const double> weights) {
    size_t heaviest = 0;
    for (size_t i = 1; i < weights.size(); ++i) {
      if (std::tie(weights[i], node_.samples[i].source.clip) >
          std::tie(weights[heaviest], node_.samples[heaviest].source.clip))
        heaviest = i;
    }
    const Pose& lead = players_[heaviest].at(cycles_[heaviest]);
    sum_ = lead;
    for (size_t i = 0; i < weights.size(); ++i) {
      if (i == heaviest || weights[i] == 0) continue;
      const Pose& other = players_[i].at(cycles_[i]);
      for (size_t bone = 0; bone < sum_.size(); ++bone) {
        const Transform& own = other[bone];
        sum_[bone].move += (own.move - lead[bone].move) * weights[i];
        sum_[bone].scale += (own.scale - lead[bone].scale) * weights[i];
        sum_[bone].turn +=
            (own.turn * std::copysign(1.0, own.turn ^ lead[bone].turn) - lead[bone].turn) *
            weights[i];
      }
    }
    for (size_t bone = 0; bone < sum_.size(); ++bone) {
      if (sum_[bone].turn != lead[bone].turn) sum_[bone].turn.normalize();
      sum_[bone].move += travelled_[bone];
    }
    return sum_;
  }

 private:
  const Blend& node_;
  std::vector<Playback> players_;
  std::vector<double> cycles_;
  std::vector<Vec3> travelled_;  // root motion, summed by step so that new weights cause no jump
  Pose sum_;
};

}  // namespace

void apply(const Layer& node, const Scope& scope) {
  apply(Blend{.samples = {{node.source}}, .layering = node.layering}, scope);
}

void apply(const Blend& node, const Scope& scope) {
  if (node.samples.empty()) throw Error(Fault::usage, "it has nothing to blend. Give it samples.");
  const Take& take = scope.take;
  const LayerMixer mixer(node.layering, scope);
  SampleBlender blender(node, scope.rig);
  std::vector<std::vector<double>> weights = weights_of(node, scope);
  for (size_t tick = 0; tick < take.ticks; ++tick) {
    double sum = 0;
    for (const double weight : weights[tick]) sum += weight;
    if (sum == 0) continue;
    for (double& weight : weights[tick]) weight /= sum;
    blender.advance(weights[tick],
                    std::clamp(take.time_of(tick) - node.layering.start, 0.0, take.step()));
    if (mixer.alpha(tick) > 0) mixer.write(blender.pose(weights[tick]), tick);
  }
}

double cycle_of(const Blend& node, const Scope& scope) {
  const std::vector<double> weights = weights_of(node, scope)[0];
  Vec2 mean(0);  // the weighted length of the cycles, and their weight
  for (size_t i = 0; i < weights.size(); ++i) {
    const Playback player(node.samples[i].source, scope.rig);
    if (node.syncs && player.loops() && player.duration() > 0)
      mean += Vec2(player.duration(), 1) * (weights[i] + 1e-12);
  }
  return mean.y > 0 ? mean.x / mean.y : 0;
}

void make_additive(Take& take, const std::optional<ClipUse>& reference) {
  std::optional<Playback> player;
  if (reference) player.emplace(*reference, *take.rig);
  const Take whole = take;
  Pose base = whole.pose(0);
  for (size_t tick = 0; tick < take.ticks; ++tick) {
    if (player) {
      // A hair early, so that the end of a cycle is not taken for the start of the next.
      const double cycles = take.time_of(tick) / std::max(player->duration(), 1e-9) * (1 - 1e-7);
      base = player->at(cycles);
      for (const auto& [bone, way] : player->travel()) base[bone].move += way * cycles;
    }
    for (size_t bone = 0; bone < base.size(); ++bone)
      take.set_local(bone, tick, added(take.rig->rest[bone], whole.local(bone, tick), base[bone]));
  }
}

Settings settings_of(Layer& node) {
  using namespace codec;
  return joined({settings_of(node.source), settings_of(node.layering)});
}

Settings settings_of(Blend& node) {
  using namespace codec;
  const Settings own{
      {"samples", node.samples, list_of(table_of<Sample>()),
       "The clips or still poses to mix. Each has a place `at` if the node has an x, and otherwise "
       "a `weight`."},
      {"x", node.x, or_none(number_signal()),
       "Makes the node a blend space, and gives the position along its first axis. The nearer a "
       "sample's `at` is, the more that sample counts. With none, samples are mixed by weight."},
      {"y", node.y, number_signal(),
       "The position along the second axis of a blend space that has two dimensions."},
      {"sync", node.syncs, boolean(),
       "Keeps looping samples of different lengths in phase, so that a walk and a run put the same "
       "foot down together."},
  };
  return joined({own, settings_of(node.layering)});
}

Settings settings_of(Sample& sample) {
  using namespace codec;
  const Codec<Vec2> place = converted<Vec2>(
      "a number or [x, y]", list_of(number(-huge, huge)),
      [](const std::vector<double>& v) {
        return v.empty() || v.size() > 2 ? std::nullopt
                                         : std::optional(Vec2(v[0], v.size() > 1 ? v[1] : 0));
      },
      [](const Vec2& v) {
        return std::vector{v.x, v.y};
      });
  return joined(
      {settings_of(sample.source),
       {{"at", sample.at, place,
         "Where this sample lies in a blend space. For an aim pose, its yaw and pitch in degrees."},
        {"weight", sample.weight, number_signal(),
         "How much this sample counts against the others, in a blend that has no x."}}});
}

Settings settings_of(Layering& layering) {
  using namespace codec;
  return {
      {"additive", layering.is_additive, boolean(),
       "Adds this node's difference from the reference pose to the incoming pose. By default the "
       "node's pose replaces the incoming pose."},
      {"reference", layering.reference, clip_use(),
       "For an additive node, the clip whose first pose counts as no change. By default the rest "
       "pose."},
      {"space", layering.in_mesh_space, choice<bool>({"local", "mesh"}),
       "The axes in which rotations are blended. With local, each bone turns relative to its "
       "parent. With mesh, it turns relative to the model, whatever its parent does."},
      {"mask", layering.mask, patterns(),
       "The node changes only these bones and the bones below them. By default it changes every "
       "bone."},
      {"except", layering.except, patterns(),
       "The node leaves these bones alone, and the bones below them, even if they are in the "
       "mask."},
      {"falloff", layering.falloff, number(0, 100),
       "The number of bones over which the node fades in, from the top of the mask downward. More "
       "gives a softer join with the rest of the body."},
      {"start", layering.start, number(0, an_hour, seconds),
       "When the node starts to play and to fade in."},
      {"fade_in", layering.fade_in, number(0, an_hour, seconds),
       "How long the node takes to reach full strength after `start`. 0 is a cut."},
      {"end", layering.end, or_none(number(0, an_hour, seconds)),
       "When the node has faded out completely. By default it lasts to the end of the clip."},
      {"fade_out", layering.fade_out, number(0, an_hour, seconds),
       "How long the node takes to fade away before `end`. 0 is a cut."},
  };
}

}  // namespace vatbake::sim
