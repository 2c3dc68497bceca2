#include "sim/pose/rig.h"

#include "sim/core/assert.h"
#include "sim/core/error.h"
#include "sim/core/names.h"
#include "sim/geometry/distance.h"
#include "sim/scene/deform.h"

namespace vatbake::sim {
namespace {

constexpr double near_ground = 0.12;       // of the skeleton's size
constexpr double widest_ankle_gap = 0.06;  // of its height, between a leg and its detached foot
// A bone is sized by the vertices where its weight is at least 0.5, or if none, at least this.
constexpr double light_weight = 0.2;

void mark_bones(const Model& model, Rig& rig) {
  rig.is_bone.assign(model.nodes.size(), model.skins.empty());
  for (const Skin& skin : model.skins) {
    for (const size_t joint : skin.joints) rig.is_bone[joint] = true;
  }
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    const std::optional<size_t>& parent = rig.parents[i];
    if (parent && rig.is_bone[*parent] && !model.nodes[i].mesh) rig.is_bone[i] = true;
    if (parent && rig.is_bone[i]) rig.children[*parent].push_back(i);
  }
}

/// Returns the bounds of all the skin.
Box3 measure_skin(const Model& model, Rig& rig) {
  Box3 whole;
  const std::vector<Mat4> world = world_transforms(model);
  std::vector<Box3> light(model.nodes.size());
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    const Node& node = model.nodes[i];
    if (!node.mesh) continue;
    const std::vector<Vec3> points = deformed(model, i, world, {}).positions;
    whole.extendBy(bounds_of(points));
    for (size_t vertex = 0; vertex < points.size(); ++vertex) {
      const auto add = [&](size_t bone, double weight) {
        const Transform& at = rig.rest_world[bone];
        const Vec3 local = rotate(~at.turn, points[vertex] - at.move);
        if (weight >= light_weight) (weight >= 0.5 ? rig.skin : light)[bone].extendBy(local);
      };
      if (!node.skin) {
        add(rig.is_bone[i] ? i : node.parent.value_or(i), 1);
        continue;
      }
      for_each_influence(model.meshes[*node.mesh], vertex, [&](size_t joint, double weight) {
        add(model.skins[*node.skin].joints[joint], weight);
      });
    }
  }
  for (size_t i = 0; i < light.size(); ++i) {
    if (rig.skin[i].isEmpty()) rig.skin[i] = light[i];
  }
  return whole;
}

/// Starts at the bone with the most descendants, and follows its largest branch down to the first
/// bone that has several children and is not near the ground.
void find_hips(Rig& rig) {
  std::vector<size_t> below(rig.names.size());
  Box3 box;
  for (size_t i = below.size(); i-- > 0;) {
    if (!rig.is_bone[i]) continue;
    box.extendBy(rig.rest_world[i].move);
    below[i] += 1;
    if (rig.parents[i] && rig.is_bone[*rig.parents[i]]) below[*rig.parents[i]] += below[i];
  }
  if (longest_side(box) > 0) rig.size = longest_side(box);
  rig.hips = static_cast<size_t>(std::ranges::max_element(below) - below.begin());
  const auto is_low = [&](size_t bone) {
    return rig.rest_world[bone].move.y - box.min.y < near_ground * rig.size;
  };
  const size_t top = rig.hips;
  while (!rig.children[rig.hips].empty()) {
    const size_t main =
        *std::ranges::max_element(rig.children[rig.hips], {}, [&](size_t i) { return below[i]; });
    if (rig.children[rig.hips].size() > 1 && !is_low(rig.hips)) break;
    if (is_low(rig.hips) && !is_low(main)) rig.root = rig.hips;
    rig.hips = main;
  }
  // A rope or a snake has no fork, and it is its first bone that carries it.
  if (rig.children[rig.hips].empty())
    while (rig.hips != top && rig.parents[rig.hips] != rig.root) rig.hips = *rig.parents[rig.hips];
}

/// A low bone that leaves some of the skin behind is part of the body, and carries no root motion.
void check_root(Rig& rig) {
  for (size_t bone = 0; bone < rig.names.size(); ++bone) {
    if (!rig.is_bone[bone] || rig.skin[bone].isEmpty() || is_within(rig, rig.hips, bone)) continue;
    if (rig.root && !is_within(rig, bone, *rig.root) && !rig.model->skins.empty() &&
        rig.rest_world[*rig.root].move.y - rig.floor > 0.05 * rig.height)
      rig.root.reset();
  }
}

/// Where a bone may end: at any of its children, or else as its skin suggests.
double distance_to_tip(const Rig& rig, size_t leg, size_t part) {
  const Vec3 point = seen_from(rig, leg, part);
  double least = (point - tip_of(rig, leg)).length();
  for (const size_t child : rig.children[leg])
    least = std::min(least, seen_from(rig, child, part).length());
  // A last bone's tip is only a guess, so its skin counts too.
  if (rig.children[leg].empty() && !rig.skin[leg].isEmpty())
    least = std::min(least, std::sqrt(squared_gap(rig.skin[leg], point)));
  return least;
}

void find_left(Rig& rig) {
  Vec3 sum(0);
  for (size_t i = 0; i < rig.names.size(); ++i) {
    // "Left" sorts before "Right", and so does "L" before "R".
    if (!rig.is_bone[i] || other_side(rig.names[i]) <= rig.names[i]) continue;
    sum += rig.rest_world[i].move - rig.rest_world[twin_of(rig, i)].move;
  }
  if (std::abs(sum.z) > std::abs(sum.x)) rig.left = {0, 0, 1};
  if (rig.left.dot(sum) < 0) rig.left = -rig.left;
}

std::vector<size_t> run_between(const Rig& rig, size_t root, size_t tip) {
  std::vector run{tip};
  while (run[0] != root) run.insert(run.begin(), rig.parents[run[0]].value());
  return run;
}

}  // namespace

Rig rig_of(const Model& model) {
  const size_t count = model.nodes.size();
  Rig rig{.names = node_names(model),
          .children = std::vector<std::vector<size_t>>(count),
          .skin = std::vector<Box3>(count),
          .rest = rest_pose(model),
          .clips = model.clips,
          .model = &model};
  for (size_t i = 0; i < count; ++i) {
    const std::optional<size_t>& parent = rig.parents.emplace_back(model.nodes[i].parent);
    rig.rest_world.push_back(parent ? within(rig.rest_world[*parent], rig.rest[i]) : rig.rest[i]);
  }
  if (count == 0) return rig;
  mark_bones(model, rig);
  const Box3 whole = measure_skin(model, rig);
  find_hips(rig);
  rig.height = whole.isEmpty() ? rig.size : std::max(whole.size().y, 0.25 * rig.size);
  // A root is meant to be on the ground, but some are a little above the soles.
  if (rig.root)
    rig.floor = std::min(
        rig.rest_world[*rig.root].move.y,
        whole.isEmpty() ? std::numeric_limits<double>::infinity() : std::max(whole.min.y, 0.0));
  check_root(rig);
  find_left(rig);
  return rig;
}

size_t find_bone(const Rig& rig, const std::string& name) {
  const std::vector<size_t> found = find_bones(rig, std::span(&name, 1));
  if (found.size() > 1 && name.find_first_of("*?") != std::string::npos)
    throw Error(Fault::usage, "\"{}\" matches {} bones. Name one.", name, found.size());
  const auto bone = std::ranges::find_if(found, [&](size_t i) { return rig.is_bone[i]; });
  return bone == found.end() ? found[0] : *bone;
}

std::string numbered_bone(size_t bone) {
  return fmt::format("<node {}>", bone);
}

std::vector<size_t> find_bones(const Rig& rig, std::span<const std::string> patterns) {
  for (size_t i = 0; patterns.size() == 1 && patterns[0].starts_with('<') && i < rig.names.size();
       ++i) {
    if (patterns[0] == numbered_bone(i)) return {i};
  }
  for (const std::string& pattern : patterns) {
    if (std::ranges::none_of(rig.names,
                             [&](const std::string& name) { return matches(pattern, name); }))
      throw MissingBone(Fault::usage, "there is no bone \"{}\".{}", pattern,
                        did_you_mean(pattern, rig.names));
  }
  std::vector<size_t> found;
  for (size_t i = 0; i < rig.names.size(); ++i) {
    if (matches_any(patterns, rig.names[i])) found.push_back(i);
  }
  return found;
}

const Clip& find_clip(const Rig& rig, const std::string& name) {
  std::vector<std::string> names;
  for (const Clip& clip : rig.clips) {
    if (names.emplace_back(clip.name) == name) return clip;
  }
  throw Error(Fault::usage, "there is no clip \"{}\".{}", name, did_you_mean(name, names));
}

bool is_within(const Rig& rig, size_t bone, size_t ancestor) {
  while (bone > ancestor && rig.parents[bone]) bone = *rig.parents[bone];
  return bone == ancestor;
}

std::vector<std::vector<size_t>> find_chains(const Rig& rig, const std::string& text) {
  const auto is_known = [&](const std::string& pattern) {
    return std::ranges::any_of(rig.names,
                               [&](const std::string& name) { return matches(pattern, name); });
  };
  // Names may have colons of their own, as in "rig:Hips".
  size_t colon = is_known(text) ? text.size() : std::min(text.find(':'), text.size());
  for (size_t at = colon; at < text.size() && !is_known(text.substr(0, colon));
       at = text.find(':', at + 1))
    colon = is_known(text.substr(0, at)) ? at : colon;
  const std::array root{text.substr(0, colon)};
  const std::array tip{text.substr(std::min(colon + 1, text.size()))};
  std::vector<std::vector<size_t>> chains;
  for (const size_t first : find_bones(rig, root)) {
    if (std::ranges::any_of(
            chains, [&](const auto& chain) { return std::ranges::count(chain, first) > 0; }))
      continue;
    std::optional<size_t> last;
    if (tip[0].empty()) {
      for (last = first; rig.children[*last].size() == 1;) last = rig.children[*last][0];
    } else {
      for (const size_t bone : find_bones(rig, tip))
        last = is_within(rig, bone, first) ? bone : last;
    }
    if (!last) {
      throw Error(Fault::usage, R"("{}" is not below "{}". Write a chain as ROOT:TIP.)", tip[0],
                  rig.names[first]);
    }
    chains.push_back(run_between(rig, first, *last));
  }
  return chains;
}

Vec3 seen_from(const Rig& rig, size_t bone, size_t other) {
  return rotate(~rig.rest_world[bone].turn, rig.rest_world[other].move - rig.rest_world[bone].move);
}

Vec3 tip_of(const Rig& rig, size_t bone) {
  VATBAKE_ASSERT(bone < rig.names.size());
  const double least = 1e-4 * rig.size;
  Vec3 tip(0);
  for (const size_t child : rig.children[bone])
    tip += seen_from(rig, bone, child) / static_cast<double>(rig.children[bone].size());
  if (tip.length() > least) return tip;
  const Box3& skin = rig.skin[bone];
  if (!skin.isEmpty() && skin.center().length() > 0.1 * longest_side(skin))
    return skin.center() * 2;
  tip = rig.parents[bone] ? -seen_from(rig, bone, *rig.parents[bone]) : Vec3(0);
  return tip.length() > least ? tip : Vec3(0, 0.1 * rig.size, 0);
}

std::vector<DetachedPart> detached_parts(const Rig& rig) {
  std::vector<bool> bears_skin(rig.names.size());
  for (size_t bone = bears_skin.size(); bone-- > 0;) {
    if (rig.is_bone[bone] && !rig.skin[bone].isEmpty()) bears_skin[bone] = true;
    if (bears_skin[bone] && rig.parents[bone]) bears_skin[*rig.parents[bone]] = true;
  }
  std::vector<DetachedPart> parts;
  for (size_t bone = 0; bone < bears_skin.size(); ++bone) {
    const auto is_above = [&](const DetachedPart& part) { return is_within(rig, bone, part.bone); };
    if (!rig.is_bone[bone] || !bears_skin[bone] || is_within(rig, bone, rig.hips) ||
        is_within(rig, rig.hips, bone) || std::ranges::any_of(parts, is_above))
      continue;
    std::optional<size_t> carrier;
    double least = widest_ankle_gap * rig.height;
    for (size_t leg = rig.hips + 1; leg < bears_skin.size(); ++leg) {
      if (!rig.is_bone[leg] || !bears_skin[leg] || !is_within(rig, leg, rig.hips)) continue;
      const double gap = distance_to_tip(rig, leg, bone);
      if (gap >= least) continue;
      least = gap;
      carrier = leg;
    }
    if (carrier) parts.push_back({bone, *carrier});
  }
  return parts;
}

std::vector<size_t> body_roots(const Rig& rig) {
  std::vector roots{rig.hips};
  for (const DetachedPart& part : detached_parts(rig)) roots.push_back(part.bone);
  return roots;
}

std::string other_side(const std::string& name) {
  const std::array<std::string, 10> sides{"Left",  "Right", "left", "right", "LEFT",
                                          "RIGHT", "L",     "R",    "l",     "r"};
  const auto is_letter = [&](size_t at) {
    return at < name.size() && std::isalpha(static_cast<unsigned char>(name[at])) != 0;
  };
  for (size_t i = 0; i < sides.size(); ++i) {
    for (size_t at = name.find(sides[i]); at != std::string::npos;
         at = name.find(sides[i], at + 1)) {
      if (sides[i].size() > 1 || (!is_letter(at - 1) && !is_letter(at + 1)))
        return std::string(name).replace(at, sides[i].size(), sides[i ^ 1]);
    }
  }
  return name;
}

size_t twin_of(const Rig& rig, size_t bone) {
  // Some exporters end each name with the bone's number.
  const auto stem = [](const std::string& name) {
    return name.substr(0, name.find_last_not_of("0123456789") + 1);
  };
  const std::string wanted = other_side(rig.names[bone]);
  auto twin = std::ranges::find(rig.names, wanted);
  if (twin == rig.names.end()) twin = std::ranges::find(rig.names, stem(wanted), stem);
  return twin == rig.names.end() || wanted == rig.names[bone]
             ? bone
             : static_cast<size_t>(twin - rig.names.begin());
}

Vec3 twin_signs(const Rig& rig, size_t bone) {
  const Quat& twin = rig.rest_world[twin_of(rig, bone)].turn;
  Vec3 signs;
  for (int i = 0; i < 3; ++i) {
    Vec3 axis(0);
    axis[i] = 1;
    const Vec3 own = rotate(rig.rest_world[bone].turn, axis);
    signs[i] = (own - rig.left * (2 * rig.left.dot(own))).dot(rotate(twin, axis)) < 0 ? -1 : 1;
  }
  return signs;
}

}  // namespace vatbake::sim
