// Decides which points of the cloth are held.
#pragma once

#include "sim/cloth/proxy/sheet.h"
#include "sim/geometry/triangle_tree.h"

namespace vatbake::sim {

/// Pins each panel's border on the side that `toward` points to, and all within `width` metres of
/// that side. A panel that only hangs from another one gets no pins.
void pin_side(ClothSheet& sheet, const Vec3& toward, double width);

/// Pins the border where it meets other meshes, and says whether it does. A `worn` cloth lies on a
/// body in many places, but hangs from only the highest.
bool pin_where_it_meets(ClothSheet& sheet, const TriangleTree& others, bool is_worn,
                        double thickness);

}  // namespace vatbake::sim
