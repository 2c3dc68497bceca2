#include "bake/format/costs.h"

namespace vatbake::bake {

double half_error(const Bake& bake, std::span<const Outline> outlines) {
  double worst = 0;
  for (size_t frame = bake.manifest.layout.frames; frame-- > 0;) {
    for (size_t piece = 0; piece < outlines.size(); ++piece) {
      const Placement exact = stored_placement(bake, piece, frame);
      const Vec4f p =
          io::round_to_half({exact.offset.x, exact.offset.y, exact.offset.z, exact.scale});
      const Vec4f q = io::round_to_half(
          {exact.rotation.v.x, exact.rotation.v.y, exact.rotation.v.z, exact.rotation.r});
      const Vec3 moved = xyz(p) - Vec3(exact.offset);
      if (moved.length() + 2e-3 * outlines[piece].radius * std::abs(exact.scale) <= worst) continue;
      const Quat rounded = Quat(q.w, xyz(q)).normalized();
      const Quat turn = Quat(exact.rotation).normalized();
      for (const Vec3& point : outlines[piece].points) {
        worst = std::max(
            worst,
            (moved + rotate(rounded, point) * p.w - rotate(turn, point) * exact.scale).length());
      }
    }
  }
  return worst;
}

Budget costs_of(const Bake& bake) {
  size_t texels = 0;
  for (const TextureRole& role : texture_roles) texels += (bake.*role.texture).texels.size();
  const size_t texel_bytes =
      encoding_of(bake.manifest.precision.value_or(Precision::full)).texel_bytes;
  const Layout& layout = bake.manifest.layout;
  return {layout.pieces, bake.mesh.triangles.size(), texels * texel_bytes, layout.frames,
          half_error(bake, outlines_of(bake))};
}

}  // namespace vatbake::bake
