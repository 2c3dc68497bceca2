#include "io/fbx/animation.h"

#include <set>

namespace vatbake::io::fbx {
namespace {

constexpr int32_t linear_keys = 1 << 2 | 1 << 8;

Id add_curve(Document& document, std::vector<int64_t> ticks, std::vector<float> values) {
  if (std::ranges::count(values, values[0]) == std::ssize(values) && values.size() > 2) {
    ticks = {ticks[0], ticks.back()};
    values.resize(2);
  }
  const Object curve = document.add("AnimationCurve", "AnimCurve", "");
  const auto count = static_cast<int32_t>(ticks.size());
  curve.record.add("Default", static_cast<double>(values[0]));
  curve.record.add("KeyVer", 4008);
  curve.record.add("KeyTime", std::move(ticks));
  curve.record.add("KeyValueFloat", std::move(values));
  curve.record.add("KeyAttrFlags", std::vector{linear_keys});
  curve.record.add("KeyAttrDataFloat", std::vector<float>(4));
  curve.record.add("KeyAttrRefCount", std::vector{count});
  return curve.id;
}

void animate_node(LayerWriter& layer, Id target, const Transform& rest,
                  std::span<const Track* const> tracks, std::span<const double> times) {
  std::vector curves(3, std::vector<std::vector<float>>(3));
  Vec3 angles = euler_degrees(rest.turn);
  for (const double time : times) {
    Transform now = rest;
    for (const Track* track : tracks) sample(*track, time, now);
    angles = euler_degrees(now.turn, angles);
    const std::array<Vec3f, 3> values{now.move, angles, now.scale};
    for (size_t i = 0; i < 9; ++i)
      curves[i / 3][i % 3].push_back(values[i / 3][static_cast<int>(i % 3)]);
  }
  layer.animate(target, "Lcl Translation", "T", std::move(curves[0]));
  layer.animate(target, "Lcl Rotation", "R", std::move(curves[1]));
  layer.animate(target, "Lcl Scaling", "S", std::move(curves[2]));
}

void animate_morphs(LayerWriter& layer, std::span<const Id> channels, const Track& track,
                    std::span<const double> times) {
  for (size_t i = 0; i < channels.size(); ++i) {
    std::vector<float> percents;
    for (const double time : times)
      percents.push_back(static_cast<float>(100 * morph_weights(track, time)[i]));
    layer.animate(channels[i], "DeformPercent", "DeformPercent", {percents});
  }
}

}  // namespace

void LayerWriter::animate(Id target, const std::string& property, const std::string& name,
                          std::vector<std::vector<float>> curves) {
  const Object owner = document.add("AnimationCurveNode", "AnimCurveNode", name);
  Record& properties = owner.record.add("Properties70");
  document.connect(owner.id, id);
  document.connect(owner.id, target, property);
  for (size_t i = 0; i < curves.size(); ++i) {
    const std::string channel = "d|" + (curves.size() == 1 ? name : std::string(1, "XYZ"[i]));
    set_number(properties, channel, curves[i][0]);
    document.connect(add_curve(document, ticks, std::move(curves[i])), owner.id, channel);
  }
}

std::vector<int64_t> ticks_of(std::span<const double> times, double start) {
  std::vector<int64_t> ticks;
  for (const double time : times) ticks.push_back(std::llround((start + time) * ticks_a_second));
  return ticks;
}

LayerWriter add_stack(Document& document, const Clip& clip, std::span<const double> times) {
  std::vector<int64_t> ticks = ticks_of(times);
  const Object stack = document.add("AnimationStack", "AnimStack", clip.name);
  Record& properties = stack.record.add("Properties70");
  for (const char* name : {"LocalStop", "ReferenceStop"})
    properties.add("P", name, "KTime", "Time", "", ticks.back());
  const Id layer = document.add("AnimationLayer", "AnimLayer", clip.name).id;
  document.connect(layer, stack.id);
  return {document, layer, std::move(ticks)};
}

void add_clips(Document& document, const Model& model, const Targets& targets, double fps) {
  const Pose rest = rest_pose(model);
  // A node that one clip moves is keyed in all, or it would keep the last clip's pose.
  std::set<size_t> moving;
  for (const Clip& clip : model.clips) {
    for (const Track& track : clip.tracks) {
      if (track.property != Property::morph && targets.nodes[track.node] != scene_root)
        moving.insert(track.node);
    }
  }
  for (const Clip& clip : model.clips) {
    const std::vector<double> times = frame_times(duration_of(clip), fps);
    LayerWriter layer = add_stack(document, clip, times);
    std::vector<std::vector<const Track*>> tracks_of(model.nodes.size());
    for (const Track& track : clip.tracks) {
      tracks_of[track.node].push_back(&track);
      if (track.property == Property::morph)
        animate_morphs(layer, targets.morphs[track.node], track, times);
    }
    for (const size_t node : moving)
      animate_node(layer, targets.nodes[node], rest[node], tracks_of[node], times);
  }
}

}  // namespace vatbake::io::fbx
