#include "bake/format/bake.h"

#include <algorithm>

namespace vatbake::bake {
namespace {

constexpr double half_step = 1.0 / 1024;  // the most that neighbouring halves differ by, relatively

const Vec4f& fetch(const Bake& bake, const io::Texture& texture, size_t piece, size_t frame) {
  const Texel texel = bake.manifest.layout.texel(piece, frame);
  return texture.at(texel.x, texel.y);
}

}  // namespace

Vec3 pivot_of(const Bake& bake, size_t piece) {
  return xyz(fetch(bake, bake.pieces, piece, 0));
}

float rest_frame_of(const Bake& bake, size_t piece) {
  return fetch(bake, bake.pieces, piece, 0).w;
}

Placement stored_placement(const Bake& bake, size_t piece, size_t frame) {
  const Vec4f& position = fetch(bake, bake.position, piece, frame);
  const Vec4f& q = fetch(bake, bake.rotation, piece, frame);
  return {{position.x, position.y, position.z}, position.w, {q.w, q.x, q.y, q.z}};
}

Placement play(const Bake& bake, size_t piece, double frame) {
  const auto whole = static_cast<size_t>(frame);
  const double share = frame - static_cast<double>(whole);
  const Placement a = stored_placement(bake, piece, whole);
  const Placement b = share > 0 ? stored_placement(bake, piece, whole + 1) : a;
  return {Vec3f(mix<Vec3>(a.offset, b.offset, share)),
          static_cast<float>(mix<double>(a.scale, b.scale, share)),
          nlerp(a.rotation, b.rotation, share)};
}

Mesh posed_mesh(const Bake& bake, double frame) {
  std::vector<Placement> placements(bake.manifest.layout.pieces);
  for (size_t piece = 0; piece < placements.size(); ++piece)
    placements[piece] = play(bake, piece, frame);
  Mesh mesh = bake.mesh;
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    const size_t piece = piece_of(mesh.uv_sets[bake.manifest.lookup_uv][i]).value();
    const Placement& placement = placements[piece];
    mesh.positions[i] = place(mesh.positions[i], pivot_of(bake, piece), placement);
    mesh.normals[i] = Vec3f(rotate(placement.rotation, mesh.normals[i]));
    if (mesh.tangents.empty()) continue;
    const Vec3f tangent(rotate(placement.rotation, xyz(mesh.tangents[i])));
    mesh.tangents[i] = {tangent.x, tangent.y, tangent.z, mesh.tangents[i].w};
  }
  return mesh;
}

std::vector<Outline> outlines_of(const Bake& bake) {
  std::vector<Outline> outlines(bake.manifest.layout.pieces);
  for (size_t i = 0; i < bake.mesh.positions.size(); ++i) {
    const size_t piece = piece_of(bake.mesh.uv_sets[bake.manifest.lookup_uv][i]).value();
    outlines[piece].points.push_back(bake.mesh.positions[i] - pivot_of(bake, piece));
  }
  for (Outline& outline : outlines) {
    outline.points = distinct(outline.points);
    for (const Vec3& point : outline.points)
      outline.radius = std::max(outline.radius, point.length());
  }
  return outlines;
}

Box3 played_bounds(const Bake& bake, bool padding) {
  const std::vector<Outline> outlines = outlines_of(bake);
  const size_t last = bake.manifest.layout.frames - 1;
  Box3 bounds;
  // Backward, as the last frames reach farthest and then most pieces can be passed over.
  for (size_t frame = last + 1; frame-- > 0;) {
    for (size_t piece = 0; piece < outlines.size(); ++piece) {
      const Placement now = play(bake, piece, static_cast<double>(frame));
      const Vec3 center = pivot_of(bake, piece) + Vec3(now.offset);
      const double radius = outlines[piece].radius * std::abs(now.scale);
      const Box3 sphere = grown(center, 2 * radius + half_step * now.offset.length());
      if (bounds.intersects(sphere.min) && bounds.intersects(sphere.max)) continue;
      Box3 box;
      for (const Vec3& point : outlines[piece].points)
        box.extendBy(center + rotate(now.rotation, point) * now.scale);
      if (box.isEmpty()) continue;
      const auto turn_to = [&](size_t other) {
        return angle_between(now.rotation, stored_placement(bake, piece, other).rotation);
      };
      const double turn =
          std::max(turn_to(std::min(frame + 1, last)), turn_to(frame > 0 ? frame - 1 : 0));
      // Between two frames a vertex leaves the straight line by less than radius · turn² / 4.
      const double stray = radius * (std::min(turn * turn / 4, 1 - 2 * half_step) + 2 * half_step) +
                           half_step * now.offset.length();
      bounds.extendBy(padding ? grown(box, stray) : box);
    }
  }
  return bounds;
}

}  // namespace vatbake::bake
