// Finds the one sheet that a game mesh stands for.
#pragma once

#include "sim/cloth/proxy/sheet.h"
#include "sim/scene/mesh.h"

namespace vatbake::sim {

struct SingleLayer {
  ClothSheet sheet;      // with no pins yet
  double thickness = 0;  // m, of a mesh that has one; the sheet runs through its middle
};

/// Welds the mesh's seams, and leaves out what only rides on the cloth: the back and rim of a thick
/// or two-sided mesh, linings, trim and buttons.
[[nodiscard]] SingleLayer single_layer(const Mesh& mesh);

/// How near two panels of this sheet are when they count as touching, in metres.
[[nodiscard]] double touching_gap(const ClothSheet& sheet);

/// Sews together borders that meet but share no points. A panel with no pin is also sewn to
/// any that it touches. Edges should be of about one length, as points move to their neighbours.
void sew_panels(ClothSheet& sheet);

}  // namespace vatbake::sim
