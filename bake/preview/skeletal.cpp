#include "bake/preview/skeletal.h"

#include <utility>

#include "bake/format/pack.h"
#include "bake/job/clip_choice.h"
#include "sim/pose/take.h"
#include "sim/sample/bindings.h"

namespace vatbake::bake {
namespace {

/// A skeleton with no mesh gets a spike for each bone.
void add_spikes(Model& model) {
  const sim::Rig rig = sim::rig_of(model);
  model.palette.materials = {{.base_color = {0.7, 0.68, 0.62, 1}}};
  for (size_t bone = 0; bone < rig.names.size(); ++bone) {
    if (rig.children[bone].empty() && rig.names.size() > 1) continue;
    const Vec3 tip = tip_of(rig, bone) / rig.rest_world[bone].scale;
    const Vec3 side = perpendicular(tip) * (0.12 * tip.length());
    const Vec3 other = tip.normalized().cross(side);
    Mesh spike{{side, other, -side, -other, tip}};
    spike.triangles = {{{0, 1, 4}}, {{1, 2, 4}}, {{2, 3, 4}},
                       {{3, 0, 4}}, {{0, 2, 1}}, {{0, 3, 2}}};
    model.nodes[bone].mesh = model.meshes.size();
    model.meshes.push_back(flat_shaded(spike));
  }
}

Lines lines_of(const sim::Guide& guide, double rig_size) {
  Lines lines;
  const Quat upright = turn_onto({0, guide.along.y < 0 ? -1.0 : 1.0, 0}, guide.along);
  const Vec3 reach = guide.along * 0.6;
  if (guide.kind == "line") return {guide.at, guide.at + guide.along};
  if (guide.kind == "box") add_box(lines, guide.size, compose(guide.at, upright));
  if (guide.kind == "cone") {
    const double angle = guide.size.x;
    add_circle(lines, 0.5 * reach.length() * std::sin(angle),
               compose(reach * (0.5 * std::cos(angle)), upright));
    for (size_t i = 0, count = lines.size(); i < count; i += count / 4)
      lines.insert(lines.end(), {Vec3(0), Vec3(lines[i])});
  }
  for (int i = 0; guide.kind == "arc" && i <= 8; ++i) {
    const auto at = [&](int step) {
      return rotate(axis_angle(guide.at, mix(guide.size.x, guide.size.y, step / 8.0)), reach);
    };
    if (i < 8) lines.insert(lines.end(), {at(i), at(i + 1)});
    if (i % 8 == 0) lines.insert(lines.end(), {Vec3(0), at(i)});
  }
  for (int ring = 1; guide.kind == "plane" && ring <= 2; ++ring)
    add_circle(lines, 0.2 * ring * rig_size, compose(guide.at, upright));
  if (guide.kind != "capsule") return lines;
  for (const Vec3& end : {guide.at, guide.at + guide.along}) {
    for (const Vec3& axis : {Vec3(0, 1, 0), Vec3(1, 0, 0), Vec3(0, 0, 1)})
      add_circle(lines, guide.size.x, compose(end, upright * turn_onto({0, 1, 0}, axis)));
    if (guide.along == Vec3(0)) return lines;
  }
  for (const Vec3& side : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
    const Vec3 start = guide.at + rotate(upright, side) * guide.size.x;
    lines.insert(lines.end(), {start, start + guide.along});
  }
  return lines;
}

/// Limits ride on the pose that came in, and all else on the result.
std::vector<Overlay> guide_overlays(const LoadedSkeletal& loaded,
                                    const std::array<sim::Timeline, 2>& timelines,
                                    const Vec3& shift) {
  const sim::Rig rig = sim::rig_of(loaded.model);
  const size_t frames = timelines[1].moments.size();
  std::vector<Overlay> overlays{
      {"Boxes", {1, 0.68, 0.25}}, {"Limits", {0.55, 0.9, 0.55}}, {"Colliders", {0.35, 0.75, 1}}};
  for (Overlay& overlay : overlays)
    overlay = {overlay.label, overlay.color, std::vector<Lines>(frames), true};
  for (size_t frame = 0; frame < frames; ++frame) {
    std::array poses{rig.rest, rig.rest};
    for (size_t i = 0; i < 2; ++i)
      sample(*timelines[i].moments[frame].clip, timelines[i].moments[frame].time, poses[i]);
    const Pose world = world_pose(rig, poses[1]);
    for (const sim::Guide& guide : loaded.record.guides) {
      const bool is_limit = guide.kind == "cone" || guide.kind == "arc";
      const auto bone =
          static_cast<size_t>(std::ranges::find(rig.names, guide.bone) - rig.names.begin());
      Transform carrier = bone < world.size() ? world[bone] : Transform();
      if (is_limit && bone < world.size() && rig.parents[bone])
        carrier = within(world[*rig.parents[bone]], poses[0][bone]);
      Lines& lines =
          overlays[guide.kind == "box" ? 0 : 2 - static_cast<size_t>(is_limit)].frames[frame];
      for (const Vec3& point : lines_of(guide, rig.size))
        lines.push_back(carrier.move + rotate(carrier.turn, point) + shift);
    }
  }
  std::erase_if(overlays, [](const Overlay& overlay) { return overlay.frames[0].empty(); });
  return overlays;
}

/// Adds `other`'s columns after those of `motion`.
void join(Motion& motion, Motion other) {
  const size_t count = motion.pivots.size();
  const auto interleave = [&](auto& own, auto& more) {
    own.resize(count * motion.frames);
    more.resize(own.size());
    auto first = std::exchange(own, {});
    for (size_t i = 0; i < 2 * first.size(); ++i)
      own.push_back((i / count % 2 == 0 ? first : more)[i / (2 * count) * count + i % count]);
  };
  interleave(motion.placements, other.placements);
  if (!motion.stretches.empty() || !other.stretches.empty())
    interleave(motion.stretches, other.stretches);
  motion.pivots.insert(motion.pivots.end(), other.pivots.begin(), other.pivots.end());
}

/// Looks at what baking has changed, such as a cape.
Camera camera_on_changes(const Mesh& mesh, const Palette& palette, const Motion& before,
                         const Motion& after) {
  std::vector<double> changes(before.pivots.size());  // rad
  for (size_t i = 0; i < before.placements.size(); ++i) {
    double& change = changes[i % changes.size()];
    change = std::max(change,
                      angle_between(before.placements[i].rotation, after.placements[i].rotation));
  }
  std::vector<double> interest;
  for (const Vec4f& joints : mesh.joint_sets[0])
    interest.push_back(changes[static_cast<size_t>(joints.x)] > 1 * degree ? 1 : 0.02);
  return telling_camera(std::span(&mesh, 1), palette, interest);
}

std::array<sim::Timeline, 2> timelines_of(const LoadedSkeletal& loaded,
                                          std::span<const ClipRecord> clips) {
  static const Clip at_rest;
  std::array<sim::Timeline, 2> timelines;
  for (size_t side = 0; side < 2; ++side) {
    const std::vector<Clip>& all = side == 0 ? loaded.before : loaded.model.clips;
    timelines[side].fps = clips[0].fps;
    for (const ClipRecord& stated : clips) {
      const auto clip = std::ranges::find(all, stated.name, &Clip::name);
      add_clip(timelines[side], clip == all.end() ? at_rest : *clip, 0, stated.duration, false);
    }
  }
  return timelines;
}

}  // namespace

Show show_of(LoadedSkeletal loaded, std::span<const std::string> clips,
             const std::optional<Camera>& given) {
  Model& model = loaded.model;
  if (model.meshes.empty()) add_spikes(model);
  const std::vector<ClipRecord> records = picked_clips(loaded.record.clips, clips);
  const std::array<sim::Timeline, 2> timelines = timelines_of(loaded, records);
  std::vector<size_t> nodes;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    if (model.nodes[i].mesh) nodes.push_back(i);
  }
  std::vector<sim::Binding> bindings;
  Mesh mesh = sim::bind(model, nodes, resting_places(model, timelines[1]), bindings);
  sim::keep_four_weights(mesh);

  Motion motion = follow(model, bindings, joint_pivots(bindings), timelines[0]);
  Motion after = follow(model, bindings, joint_pivots(bindings), timelines[1]);
  const Camera camera = given ? *given : camera_on_changes(mesh, model.palette, motion, after);
  const Vec3 shift = camera.right() * (0.9 * longest_side(bounds_of(mesh.positions)));
  Mesh twin = transformed(mesh, compose(shift));
  for (Vec3& pivot : after.pivots) pivot += shift;
  for (Vec4f& joints : twin.joint_sets[0]) joints += Vec4f(static_cast<float>(bindings.size()));
  motion.clips = after.clips;
  join(motion, std::move(after));
  append(mesh, std::move(twin));

  std::vector<std::string> names;
  for (size_t i = 0; i < 2 * bindings.size(); ++i)
    names.push_back(model.nodes[bindings[i % bindings.size()].node].name);
  Show show = show_of(pack({Mode::bone, std::move(mesh), model.palette, names}, motion, {}, {}),
                      loaded.record.files.at("model"), camera);
  show.ground_level = std::min(
      {show.ground_level, 0.0, played_bounds(show.bake, false).min.y + 0.1 * shift.length()});
  show.overlays = guide_overlays(loaded, timelines, shift - show.bake.manifest.origin);
  for (const ClipRecord& clip : records) show.plots[clip.name] = clip.parameters;
  show.facts = "Before and after the bake";
  show.before_shift = shift;
  return show;
}

}  // namespace vatbake::bake
