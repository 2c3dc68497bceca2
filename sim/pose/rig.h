// A model's nodes as a skeleton. Any node can serve as a bone.
#pragma once

#include "sim/core/error.h"
#include "sim/scene/model.h"

namespace vatbake::sim {

/// "A bone's axes" are those of its world turn, in metres whatever its scale.
struct Rig {
  std::vector<std::string> names;
  std::vector<std::optional<size_t>> parents;
  std::vector<std::vector<size_t>> children;  // those that are bones
  std::vector<bool> is_bone;                  // a joint, or below one; with no skin, every node
  std::vector<Box3> skin;                     // the bounds of each bone's vertices, in its axes
  Pose rest;
  Pose rest_world;
  std::optional<size_t> root;  // carries root motion: above the hips, and on the ground
  size_t hips = 0;             // where the skeleton first branches
  double size = 1;             // m
  Vec3 left{1, 0, 0};          // across the plane of symmetry
  std::span<const Clip> clips;
  const Model* model = nullptr;
  double height = 1;  // m, of the skin at rest
  double floor = 0;   // m; the level on which it stands at rest
};

/// What a lookup throws if the model lacks a bone, so that an optional node can step aside.
class MissingBone : public Error {
 public:
  using Error::Error;
};

/// The model must outlive it.
[[nodiscard]] Rig rig_of(const Model& model);

/// An unknown name fails, and the error suggests similar ones. Each bone comes after its parent.
[[nodiscard]] size_t find_bone(const Rig& rig, const std::string& name);
[[nodiscard]] std::vector<size_t> find_bones(const Rig& rig, std::span<const std::string> patterns);
[[nodiscard]] const Clip& find_clip(const Rig& rig, const std::string& name);

/// Whether `bone` is `ancestor`, or is below it.
[[nodiscard]] bool is_within(const Rig& rig, size_t bone, size_t ancestor);

/// Each run of bones that "ROOT:TIP" names. With no tip, a run goes on while it does not branch.
[[nodiscard]] std::vector<std::vector<size_t>> find_chains(const Rig& rig, const std::string& text);

/// Where a bone ends, in its axes: at its children, or else as its skin or its parent suggests.
[[nodiscard]] Vec3 tip_of(const Rig& rig, size_t bone);

/// Where another bone is at rest, in this one's axes.
[[nodiscard]] Vec3 seen_from(const Rig& rig, size_t bone, size_t other);

/// A skinned bone that is not below the hips, such as a paw that is parented to an IK control.
struct DetachedPart {
  size_t bone = 0;     // the top of the part
  size_t carrier = 0;  // the bone below the hips at whose tip it sits
};

[[nodiscard]] std::vector<DetachedPart> detached_parts(const Rig& rig);

/// The hips, and each detached part. Moving these alike moves the whole body.
[[nodiscard]] std::vector<size_t> body_roots(const Rig& rig);

/// "hand.R" for "hand.L", "RightArm" for "LeftArm", and the name itself if it has no side.
[[nodiscard]] std::string other_side(const std::string& name);

/// The bone on the other side, or the bone itself.
[[nodiscard]] size_t twin_of(const Rig& rig, size_t bone);

/// For each of a bone's axes, 1 if its twin's is its mirror image, and -1 if it is that reversed.
[[nodiscard]] Vec3 twin_signs(const Rig& rig, size_t bone);

/// A pattern that, on its own, finds this one bone whatever the names are.
[[nodiscard]] std::string numbered_bone(size_t bone);

}  // namespace vatbake::sim
