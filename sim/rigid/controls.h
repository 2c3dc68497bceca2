// The ways to direct a collapse. Each is off by default.
#pragma once

#include <optional>

#include "sim/scene/math.h"

namespace vatbake::sim {

struct Blast {
  double time = 0;     // s
  Vec3 position{0};    // m
  double speed = 5;    // m/s, outward, at its centre
  double radius = 3;   // m, where it has died away
  double falloff = 1;  // the power of the share of the radius that is left
  bool frees = true;
};

struct GlueSettings {
  size_t size = 1;              // pieces in a chunk; 1 is no glue
  double strength = 2;          // m/s; a faster impact breaks a chunk
  std::optional<double> until;  // s; then every freed chunk breaks
};

struct Controls {
  bool needs_support = false;
  GlueSettings glue;
  std::optional<double> freeing_impact;  // m/s
  std::vector<Blast> blasts;
  Vec3 wind{0};     // m/s
  double drag = 0;  // 1/s, for the typical piece; smaller and lighter ones feel more
};

enum class EventKind { release, impact };

struct Event {
  EventKind kind = EventKind::release;
  double time = 0;  // s
  Vec3 position{0};
  double strength = 0;  // of a release, the mass; of an impact, the momentum
  size_t piece = 0;
};

}  // namespace vatbake::sim
