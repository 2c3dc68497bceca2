// The nodes that play clips over a take: one clip, or a blend of many.
#pragma once

#include "sim/pose/node.h"
#include "sim/pose/playback.h"

namespace vatbake::sim {

/// How a pose goes onto the incoming one.
struct Layering {
  bool is_additive = false;  // then only its difference from `reference` is added
  ClipUse reference{.hold = 0};
  bool in_mesh_space = false;       // turns are taken in the model's axes, and not each parent's
  std::vector<std::string> mask;    // these bones and all below them; by default every bone
  std::vector<std::string> except;  // less these and all below them
  double falloff = 0;               // bones over which the mask fades in
  double start = 0;                 // s, when it starts to play and to fade in
  double fade_in = 0;               // s
  std::optional<double> end;        // s, when it has faded out
  double fade_out = 0;              // s
};

struct Layer {
  static constexpr NodeTraits traits{"layer"};

  ClipUse source;
  Layering layering;
};

struct Sample {
  ClipUse source;
  Vec2 at{0};                   // its place, in a blend space
  Signal weight = constant(1);  // used when the blend has no x
};

struct Blend {
  static constexpr NodeTraits traits{"blend"};

  std::vector<Sample> samples;
  std::optional<Signal> x;  // makes it a blend space
  Signal y = constant(0);
  bool syncs = true;  // cycles keep in phase, at their weighted length
  Layering layering;
};

void apply(const Layer& node, const Scope& scope);
void apply(const Blend& node, const Scope& scope);

/// How long one cycle of a blend lasts with the weights that it starts with, in seconds. 0 if it
/// plays no looping clips in phase.
[[nodiscard]] double cycle_of(const Blend& node, const Scope& scope);

/// Makes each pose its difference from the reference, applied to the rest pose. The reference plays
/// along with the take. With none, it is the take's own first pose.
void make_additive(Take& take, const std::optional<ClipUse>& reference);

[[nodiscard]] Settings settings_of(Layer& node);

[[nodiscard]] Settings settings_of(Blend& node);

[[nodiscard]] Settings settings_of(Sample& sample);
[[nodiscard]] Settings settings_of(Layering& layering);

}  // namespace vatbake::sim
