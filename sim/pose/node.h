// What every kind of pose node provides.
//
// A kind is a settings struct N with a `static constexpr NodeTraits traits`, listed in
// bake/bones/nodes.h, and these functions:
//
//   Settings settings_of(N&);
//   void apply(const N&, const Scope&);
//
// One that meets the ground, wind or colliders, or has something to report, has this `apply`:
//
//   NodeReport apply(const N&, const Surroundings&, const Scope&);
//
// One with shapes for previews to draw in every clip may also have:
//
//   std::vector<Guide> guides_of(const N&, const Surroundings&, const Scope&);
#pragma once

#include "sim/core/notes.h"
#include "sim/fields/collider.h"
#include "sim/fields/ground.h"
#include "sim/fields/wind.h"
#include "sim/pose/report.h"
#include "sim/pose/scope.h"
#include "sim/pose/skin_capsules.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

struct NodeTraits {
  std::string_view name;      // its `kind` in a job
  bool is_simulated = false;  // it needs 240 ticks a second, and a preview's "before" omits it
  bool meets_ground = false;
};

struct SolverSettings {
  int max_substeps = 64;      // in a tick
  double preroll = 1;         // s; scales the time that chains get to settle before a clip
  double max_loop_time = 20;  // s for which a loop is repeated, before what is left is blended out
  double teleport_speed = 0;  // m/s; a root that moves faster carries its chain along
};

enum class ShapeOrigin {
  typed,   // a collider that the job or the model describes
  skin,    // part of the body
  ground,  // the ground's plane
  chain,   // a bone of another dynamics node
};

/// A collider's shape, and the bone that carries it.
struct AttachedShape {
  std::optional<size_t> bone;
  Shape shape;  // in the bone's axes
  std::string name;
  ShapeOrigin origin = ShapeOrigin::typed;
};

/// What all of a job's nodes share.
struct Surroundings {
  std::vector<Collider> colliders;
  std::vector<Wind> winds;
  SolverSettings solver;
  Ground ground;
  std::vector<AttachedShape> fitted;  // the colliders that nobody typed
  std::vector<SkinCapsule> skin;      // of every bone, if there are any such colliders
};

struct NodeReport {
  SolveReport solve;          // of a simulated node
  std::vector<Guide> guides;  // those that depend on the clip
  std::string get_up;         // the clip that a ragdoll chose
  Notes notes;
};

}  // namespace vatbake::sim
