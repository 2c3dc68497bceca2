// Lines that a preview draws over a bake.
#pragma once

#include "bake/format/bake.h"

namespace vatbake::bake {

using Lines = std::vector<Vec3>;  // two points each

struct Overlay {
  std::string label;
  Vec3 color{1};              // sRGB
  std::vector<Lines> frames;  // one, or one for each frame of the bake
  bool shown = false;         // at first
  std::vector<double> marks;  // frames of the bake, for the timeline
};

void add_box(Lines& lines, const Vec3& size, const Mat4& placed);

/// Round the Y axis of `placed`.
void add_circle(Lines& lines, double radius, const Mat4& placed);

/// The sweep, blasts, the bowl, events, sockets, the rubble's hulls and the bounds, as far as the
/// bake has them.
[[nodiscard]] std::vector<Overlay> overlays_of(const Bake& bake);

}  // namespace vatbake::bake
