// FBX's nodes, whose transforms have more parts than ours.
//
// A point is scaled about the scaling pivot, turned about the rotation pivot by the inverse of the
// post-rotation, the rotation and the pre-rotation, and then moved. Each pivot has an offset too.
#pragma once

#include "io/fbx/read/take.h"
#include "sim/geometry/transform.h"

namespace vatbake::io::fbx {

/// How a node takes its parent's scale, as FBX numbers them.
enum class Inherit {
  along_own_axes,  // so that it never shears
  whole,           // as in glTF
  not_parents,     // Maya's segment scale compensation
};

/// The properties that make up a transform. Each is an index into `Parts`.
namespace part {
enum : size_t {
  move,
  turn,
  scale,
  pre_turn,
  post_turn,
  turn_offset,
  turn_pivot,
  scale_offset,
  scale_pivot
};
}

inline constexpr std::array<std::string_view, 9> part_names{
    "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",   "PreRotation", "PostRotation",
    "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot"};

using Parts = std::array<Vec3, part_names.size()>;

struct SourceNode {
  const Element* element = nullptr;
  size_t parent = 0;  // an earlier node. The root, which is first, has itself
  Parts rest;
  AxisOrder order = AxisOrder::xyz;
  Inherit inherit = Inherit::whole;
  bool has_pre_and_post = false;
  bool hides_with_parent = true;

  bool is_ever_shown = false;
  // No transform can undo a parent's uneven scale and then turn. So a helper node comes just before
  // this one in the model, to make the move and undo the scale.
  bool has_helper = false;
  size_t index = 0;  // in the model
};

/// A node at one moment.
struct Placing {
  Transform own;         // its scale includes `inherited`
  Vec3 inherited{1};     // the scale that it takes from above along its own axes
  Vec3 parent_scale{1};  // which it undoes
  bool is_shown = true;
};

/// One for each time, or just one if it does not change.
using Series = std::vector<Placing>;

[[nodiscard]] Transform transform_of(const SourceNode& node, const Parts& parts);

/// The parts that give this transform, with the node's own pivots. The angles stay near `near`.
[[nodiscard]] Parts parts_for(const SourceNode& node, const Transform& own, const Vec3& near);

/// Places a node whose parts give `own`, under its parent.
[[nodiscard]] Placing placed(const SourceNode& node, const Transform& own, const Placing& parent);

/// Its transform in the model, and that of its helper.
[[nodiscard]] Transform local_of(const SourceNode& node, const Placing& placing);
[[nodiscard]] Transform helper_of(const Placing& placing);

/// Counts the moments that are worked out, so that a small file cannot ask for endless work.
struct SampleBudget {
  double left = 0;

  explicit SampleBudget(size_t file_size) : left(2e5 + 32 * static_cast<double>(file_size)) {}
  void spend(const Take& take, double samples);
};

/// The times at which a take is sampled: its frames, and if it has steps, halfway between them too.
[[nodiscard]] std::vector<double> sample_times(const Take& take, SampleBudget& budget);

/// A series for each node. An empty take gives the rest pose.
[[nodiscard]] std::vector<Series> sample_nodes(std::span<const SourceNode> nodes, const Take& take,
                                               std::span<const double> times, SampleBudget& budget);

/// Depth first, from the scene's root.
[[nodiscard]] std::vector<SourceNode> read_nodes(const Scene& scene, std::span<const Take> takes,
                                                 SampleBudget& budget);

}  // namespace vatbake::io::fbx
