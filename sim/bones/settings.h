// What a job says about secondary dynamics.
#pragma once

#include "sim/bones/chain.h"
#include "sim/pose/node.h"
#include "sim/scene/signal.h"

namespace vatbake::sim {

/// A value that runs evenly from a chain's root to its tip.
template <class T>
struct Along {
  T root;
  T tip = root;
};

struct SpringSettings {
  Along<double> frequency{0};  // Hz; 0 is no spring
  Along<double> ratio{0.4};    // 1 is critical damping
};

enum class Space { component, world, bone };

enum class Feel { none, hair, tail, ear, chain, armour };

/// How chains are joined into a sheet. `nearest` makes a ring if its ends are close.
enum class Linking { none, nearest, ring, open };

struct Dynamics {
  static constexpr NodeTraits traits{.name = "dynamics", .is_simulated = true};

  std::vector<std::string> chains;    // "ROOT:TIP"
  std::vector<std::string> bones;     // each on its own
  std::optional<Along<Vec3>> box;     // m: width, length along the bone, and depth
  std::optional<Along<Vec3>> offset;  // m, from the joint to the box's centre
  std::optional<Vec3> tip;            // m, of the last bone
  std::array<Along<Range>, 3> slide{{{locked}, {locked}, {locked}}};
  std::array<Along<Range>, 3> angles{};
  Along<Range> twist{{-30 * degree, 30 * degree}};
  Along<double> cone{90 * degree};
  SpringSettings angular_spring{{2.5}};
  SpringSettings linear_spring;
  Along<double> damping{0.5};  // 1/s
  Along<double> gravity_scale{1};
  Signal force = constant(Vec3(0));  // m/s², in the model's axes
  Along<double> wind{1.5};           // m/s² for each m/s of wind
  std::vector<std::string> colliders{"*"};
  std::optional<Along<double>> radius;  // m
  double friction = 0;
  bool is_pinned = false;
  std::optional<Signal> pin_to;  // by default where the animation has the tip
  Space space = Space::component;
  std::string space_bone;
  Iterations iterations;
  Feel feel = Feel::none;  // what the other fields started from
  Linking linking = Linking::none;
  double link_frequency = 4;  // Hz
  bool collides_chains = false;
  bool keeps_skin_radius = false;  // `radius` is only for typed colliders, as a VRM's is
};

/// A node with the settings of that feel, and no bones.
[[nodiscard]] Dynamics with_feel(Feel feel);

[[nodiscard]] Settings settings_of(Dynamics& node);

}  // namespace vatbake::sim
