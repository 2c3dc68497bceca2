#include "io/fbx/read/nodes.h"

#include <set>

#include "sim/core/limits.h"
#include "sim/scene/clip.h"

namespace vatbake::io::fbx {
namespace {

constexpr double even_scale = 1e-4;  // the share by which the axes of an even scale may differ

SourceNode read_node(const Element& element, size_t parent, const Scene& scene) {
  SourceNode node{&element, parent};
  for (size_t i = 0; i < part_names.size(); ++i)
    node.rest.at(i) = element.vector(part_names.at(i), Vec3(i == part::scale ? 1 : 0));
  // The order counts only under this switch too.
  node.has_pre_and_post = element.number("RotationActive", 1) != 0 &&
                          element.number("RotationSpaceForLimitOnly", 0) == 0;
  const double order = element.number("RotationOrder", 0);
  if (node.has_pre_and_post && order > 0 && order < 6)
    node.order = static_cast<AxisOrder>(static_cast<int>(order));
  const double inherit = element.number("InheritType", 1);
  if (inherit == 0) node.inherit = Inherit::along_own_axes;
  if (inherit == 2) node.inherit = Inherit::not_parents;
  node.hides_with_parent = element.number("Visibility Inheritance", 1) != 0 && !scene.is_blenders();
  return node;
}

std::vector<SourceNode> node_tree(const Scene& scene) {
  struct Pending {
    const Element* element;
    size_t parent;
    size_t depth;
  };
  std::vector<SourceNode> nodes;
  std::set<const Element*> seen;
  std::vector<Pending> stack{{&scene.elements.at(scene_root), 0, 0}};
  while (!stack.empty()) {
    const auto [element, parent, depth] = stack.back();
    stack.pop_back();
    if (!seen.insert(element).second) continue;
    enforce(depth_limit, depth);
    const std::vector<const Element*> children = element->children("Model");
    for (size_t i = children.size(); i-- > 0;)
      stack.push_back({children[i], nodes.size(), depth + 1});
    nodes.push_back(read_node(*element, parent, scene));
  }
  return nodes;
}

/// A parent that is scaled to nothing cannot be undone, and takes its children with it.
Vec3 inverse_of(const Vec3& scale) {
  const auto each = [](double s) { return std::abs(s) < 1e-9 ? 1 : 1 / s; };
  return {each(scale.x), each(scale.y), each(scale.z)};
}

bool is_uneven(const Vec3& scale) {
  return (scale - Vec3(scale.x)).length() > even_scale * scale.length();
}

/// Whether what changes in `parent` changes the node's own placing.
bool follows_changes(const SourceNode& node, const Series& parent) {
  return std::ranges::any_of(parent, [&](const Placing& now) {
    const bool rescales =
        now.own.scale != parent[0].own.scale || now.inherited != parent[0].inherited;
    return (rescales && node.inherit != Inherit::whole) || now.is_shown != parent[0].is_shown;
  });
}

Series sample_node(const SourceNode& node, const Series& parent, const Take& take,
                   std::span<const double> times, SampleBudget& budget) {
  const std::span<const LayerValue> visibility = take.find(*node.element, "Visibility");
  std::array<std::span<const LayerValue>, part_names.size()> keyed;
  bool varies = take.varies(visibility) || follows_changes(node, parent);
  size_t layers = 1;
  for (size_t i = 0; i < keyed.size(); ++i) {
    keyed[i] = take.find(*node.element, part_names[i]);
    varies = varies || take.varies(keyed[i]);
    layers = std::max(layers, keyed[i].size());
  }
  if (!varies) times = times.first(1);
  budget.spend(take, static_cast<double>(times.size() * layers));
  const Vec3 rest_visibility(node.element->number("Visibility", 1));
  Series series;
  series.reserve(times.size());
  for (const double time : times) {
    Parts parts = node.rest;
    for (size_t i = 0; i < keyed.size(); ++i) {
      Quantity quantity = i == part::turn ? Quantity::turn : Quantity::plain;
      if (i == part::scale) quantity = Quantity::scale;
      if (!keyed[i].empty()) parts[i] = take.value(keyed[i], parts[i], time, quantity);
    }
    const Placing& above = parent[std::min(series.size(), parent.size() - 1)];
    series.push_back(placed(node, transform_of(node, parts), above));
    series.back().is_shown = take.value(visibility, rest_visibility, time).x > 0 &&
                             (above.is_shown || !node.hides_with_parent);
  }
  return series;
}

/// Notes which nodes this take shows, and which it gives a parent of uneven scale.
void survey(std::vector<SourceNode>& nodes, const Take& take, SampleBudget& budget) {
  const bool needs_every_frame = std::ranges::any_of(nodes, [&](const SourceNode& node) {
    return take.varies(take.find(*node.element, "Visibility")) ||
           (node.inherit != Inherit::whole &&
            take.varies(take.find(*nodes[node.parent].element, part_names[part::scale])));
  });
  const std::vector<double> times =
      needs_every_frame ? sample_times(take, budget) : std::vector{0.0};
  const std::vector<Series> all = sample_nodes(nodes, take, times, budget);
  for (size_t i = 0; i < nodes.size(); ++i) {
    for (const Placing& placing : all[i]) {
      nodes[i].is_ever_shown = nodes[i].is_ever_shown || placing.is_shown;
      nodes[i].has_helper = nodes[i].has_helper || is_uneven(placing.parent_scale);
    }
  }
}

}  // namespace

Transform transform_of(const SourceNode& node, const Parts& parts) {
  Quat turn = from_degrees(parts[part::turn], node.order);
  if (node.has_pre_and_post)
    turn = from_degrees(parts[part::pre_turn]) * turn * ~from_degrees(parts[part::post_turn]);
  const Vec3& scale = parts[part::scale];
  const Vec3 scaled_origin =
      parts[part::scale_offset] + parts[part::scale_pivot] * (Vec3(1) - scale);
  return {parts[part::move] + parts[part::turn_offset] + parts[part::turn_pivot] +
              rotate(turn, scaled_origin - parts[part::turn_pivot]),
          turn, scale};
}

Parts parts_for(const SourceNode& node, const Transform& own, const Vec3& near) {
  Parts parts = node.rest;
  const Quat turn = node.has_pre_and_post ? ~from_degrees(parts[part::pre_turn]) * own.turn *
                                                from_degrees(parts[part::post_turn])
                                          : own.turn;
  parts[part::turn] = euler_degrees(turn, near, node.order);
  parts[part::scale] = own.scale;
  parts[part::move] += own.move - transform_of(node, parts).move;
  return parts;
}

Placing placed(const SourceNode& node, const Transform& own, const Placing& parent) {
  Placing placing{own};
  if (node.inherit == Inherit::whole) return placing;
  placing.parent_scale = parent.own.scale;
  placing.inherited = node.inherit == Inherit::along_own_axes ? parent.own.scale : parent.inherited;
  placing.own.scale *= placing.inherited;
  return placing;
}

Transform local_of(const SourceNode& node, const Placing& placing) {
  const auto& [move, turn, scale] = placing.own;
  if (node.has_helper) return {Vec3(0), turn, scale};
  return {move, turn, scale * inverse_of(placing.parent_scale)};
}

Transform helper_of(const Placing& placing) {
  return {placing.own.move, Quat(), inverse_of(placing.parent_scale)};
}

void SampleBudget::spend(const Take& take, double samples) {
  left -= samples;
  if (left >= 0 || take.stack == nullptr) return;
  throw Error(Fault::input,
              "its take \"{}\" lasts {:.6g} s, which is far too long for the keys that it has. "
              "Export a shorter range.",
              take.stack->name(), take.duration);
}

std::vector<double> sample_times(const Take& take, SampleBudget& budget) {
  budget.spend(take, take.duration * take.rate);
  enforce({1U << 30, "frames", "Export a shorter range"},
          static_cast<uint64_t>(take.duration * take.rate));
  std::vector<double> times;
  for (const double time : frame_times(take.duration, take.rate)) {
    if (take.jumps && !times.empty()) times.push_back((times.back() + time) / 2);
    times.push_back(time);
  }
  return times;
}

std::vector<Series> sample_nodes(std::span<const SourceNode> nodes, const Take& take,
                                 std::span<const double> times, SampleBudget& budget) {
  std::vector<Series> all{Series(1)};
  for (const SourceNode& node : nodes.subspan(1))
    all.push_back(sample_node(node, all[node.parent], take, times, budget));
  return all;
}

std::vector<SourceNode> read_nodes(const Scene& scene, std::span<const Take> takes,
                                   SampleBudget& budget) {
  std::vector<SourceNode> nodes = node_tree(scene);
  survey(nodes, {}, budget);
  for (const Take& take : takes) survey(nodes, take, budget);
  size_t count = 0;
  for (SourceNode& node : nodes) {
    count += node.has_helper ? 2 : 1;
    node.index = count - 1;
  }
  return nodes;
}

}  // namespace vatbake::io::fbx
