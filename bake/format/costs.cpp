#include "bake/format/costs.h"

#include "bake/format/digits.h"

namespace vatbake::bake {
namespace {

/// As rows: where a piece's axes go.
Mat3 axes_of(const Placement& placement, const Mat3& stretch) {
  return stretch * Quat(placement.rotation).normalized().toMatrix33() * placement.scale;
}

/// `other` gives a piece's other placement and stretch in a frame.
template <class Other>
double worst_move(const Bake& bake, std::span<const Outline> outlines, Other other) {
  double worst = 0;
  // Backward, as the last frames reach farthest and then most pieces can be passed over.
  for (size_t frame = bake.manifest.layout.frames; frame-- > 0;) {
    for (size_t piece = 0; piece < outlines.size(); ++piece) {
      const Placement own = stored_placement(bake, piece, frame);
      const Mat3 stretch = play_stretch(bake, piece, static_cast<double>(frame));
      const auto [placement, other_stretch] = other(piece, frame, own, stretch);
      const Vec3 moved = Vec3(placement.offset) - Vec3(own.offset);
      const Mat3 bent = axes_of(placement, other_stretch) - axes_of(own, stretch);
      const double most = std::sqrt(row_of(bent, 0).length2() + row_of(bent, 1).length2() +
                                    row_of(bent, 2).length2());
      if (moved.length() + most * outlines[piece].radius <= worst) continue;
      for (const Vec3& point : outlines[piece].points)
        worst = std::max(worst, (moved + point * bent).length());
    }
  }
  return worst;
}

}  // namespace

double half_error(const Bake& bake, std::span<const Outline> outlines) {
  if (bake.manifest.precision == Precision::byte) return 0;
  return worst_move(bake, outlines, [](size_t, size_t, const Placement& own, const Mat3& stretch) {
    const auto& [offset, scale, turn] = own;
    const Vec4f p = io::round_to_half({offset.x, offset.y, offset.z, scale});
    const Vec4f q = io::round_to_half({turn.v.x, turn.v.y, turn.v.z, turn.r});
    return std::pair(Placement{{p.x, p.y, p.z}, p.w, {q.w, q.x, q.y, q.z}}, stretch);
  });
}

double farthest_apart(const Bake& bake, const Bake& other) {
  return worst_move(bake, outlines_of(bake),
                    [&](size_t piece, size_t frame, const Placement&, const Mat3&) {
                      return std::pair(stored_placement(other, piece, frame),
                                       play_stretch(other, piece, static_cast<double>(frame)));
                    });
}

double texture_bytes(const Bake& bake) {
  const Precision precision = bake.manifest.precision.value_or(Precision::full);
  const Layout& layout = bake.manifest.layout;
  size_t texels = 0;
  for (const TextureRole& role : texture_roles) {
    if ((bake.*role.texture).texels.empty()) continue;
    const Texel used = stored_size(role, layout, precision);
    const Texel size = layout.power_of_two ? padded(used) : used;
    texels += size.x * size.y;
  }
  return static_cast<double>(texels * encoding_of(precision).texel_bytes);
}

Budget costs_of(const Bake& bake) {
  const Layout& layout = bake.manifest.layout;
  return {layout.pieces, bake.mesh.triangles.size(), texture_bytes(bake), layout.frames,
          half_error(bake, outlines_of(bake))};
}

}  // namespace vatbake::bake
