#include "bake/format/bake.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sim/core/parallel.h"

namespace vatbake::bake {
namespace {

constexpr double half_step = 1.0 / 1024;  // the most that neighbouring halves differ by, relatively

const Vec4f& fetch(const Bake& bake, const io::Texture& texture, size_t piece, size_t frame) {
  const Texel texel = bake.manifest.layout.texel(piece, frame);
  return texture.at(texel.x, texel.y);
}

/// No length grows by more than this factor.
double most_growth(const Mat3& stretch) {
  double most = 0;
  for (const auto& row : stretch.x)
    most = std::max(most, std::abs(row[0]) + std::abs(row[1]) + std::abs(row[2]));
  return most;
}

void extend_by_piece(const Bake& bake, const Outline& outline, size_t piece, size_t frame,
                     bool padding, Box3& bounds) {
  const Placement now = play(bake, piece, static_cast<double>(frame));
  const Vec3 center = pivot_of(bake, piece) + Vec3(now.offset);
  const Mat3 stretch = play_stretch(bake, piece, static_cast<double>(frame));
  const double radius = outline.radius * std::abs(now.scale) * most_growth(stretch);
  const Box3 sphere = grown(center, 2 * radius + half_step * now.offset.length());
  if (bounds.intersects(sphere.min) && bounds.intersects(sphere.max)) return;
  Box3 box;
  for (const Vec3& point : outline.points)
    box.extendBy(center + rotate(now.rotation, point * stretch) * now.scale);
  if (box.isEmpty()) return;
  const auto turn_to = [&](size_t other) {
    return angle_between(now.rotation, stored_placement(bake, piece, other).rotation);
  };
  const double turn = std::max(turn_to(std::min(frame + 1, bake.manifest.layout.frames - 1)),
                               turn_to(frame > 0 ? frame - 1 : 0));
  // Between two frames a vertex leaves the straight line by less than radius · turn² / 4.
  const double stray = radius * (std::min(turn * turn / 4, 1 - 2 * half_step) + 2 * half_step) +
                       half_step * now.offset.length();
  bounds.extendBy(padding ? grown(box, stray) : box);
}

}  // namespace

std::string texture_file_name(std::string_view name, const TextureRole& role, Precision precision) {
  return fmt::format("{}_{}{}", name, role.name, encoding_of(precision).extension);
}

std::vector<uint32_t> pieces_of_triangles(const Mesh& mesh, const Manifest& manifest) {
  std::vector<uint32_t> pieces;
  for (const Triangle& triangle : mesh.triangles) {
    const Vec2f& lookup = mesh.uv_sets[manifest.lookup_uv][triangle.corners[0]];
    pieces.push_back(static_cast<uint32_t>(piece_of(lookup).value()));
  }
  return pieces;
}

std::vector<uint32_t> materials_of(const Mesh& mesh) {
  std::set<uint32_t> used;
  for (const Triangle& triangle : mesh.triangles) used.insert(triangle.material);
  return {used.begin(), used.end()};
}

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

Mat3 play_stretch(const Bake& bake, size_t piece, double frame) {
  if (bake.scale.texels.empty()) return {};
  const auto whole = static_cast<size_t>(frame);
  const double share = frame - static_cast<double>(whole);
  const auto row = [&](size_t half) {
    return mix(xyz(fetch(bake, bake.scale, piece, 2 * whole + half)),
               xyz(fetch(bake, bake.scale, piece, 2 * (share > 0 ? whole + 1 : whole) + half)),
               share);
  };
  const Vec3 along = row(0);
  const Vec3 shear = row(1);
  return {along.x, shear.z, shear.y, shear.z, along.y, shear.x, shear.y, shear.x, along.z};
}

Vec3 played(const Bake& bake, size_t piece, size_t frame, const Vec3& point) {
  const Vec3 pivot = pivot_of(bake, piece);
  const auto time = static_cast<double>(frame);
  return place(pivot + (point - pivot) * play_stretch(bake, piece, time), pivot,
               play(bake, piece, time));
}

double largest_scale(const Bake& bake) {
  double largest = 1;
  for (size_t frame = 0; frame < bake.manifest.layout.frames; ++frame) {
    for (size_t piece = 0; piece < bake.manifest.layout.pieces; ++piece) {
      const double growth = most_growth(play_stretch(bake, piece, static_cast<double>(frame)));
      largest = std::max(largest, growth * std::abs(stored_placement(bake, piece, frame).scale));
    }
  }
  return largest;
}

bool is_at_rest(const Bake& bake, size_t piece, size_t frame) {
  return stored_placement(bake, piece, frame) == Placement() &&
         play_stretch(bake, piece, static_cast<double>(frame)) == Mat3();
}

Mesh posed_mesh(const Bake& bake, double frame) {
  struct Column {
    Vec3 pivot;
    Placement placement;
    Mat3 stretch;
    Mat3 for_normals;
  };
  std::vector<Column> columns;
  for (size_t piece = 0; piece < bake.manifest.layout.pieces; ++piece) {
    const Mat3 stretch = play_stretch(bake, piece, frame);
    columns.push_back(
        {pivot_of(bake, piece), play(bake, piece, frame), stretch, stretch.inverse()});
  }
  Mesh mesh = bake.mesh;
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    std::array<Vec3, 3> sums{Vec3(0), Vec3(0), Vec3(0)};
    for_each_column(bake.manifest, mesh, i, [&](size_t index, double weight) {
      const auto& [pivot, placement, stretch, for_normals] = columns[index];
      sums[0] += place(pivot + (mesh.positions[i] - pivot) * stretch, pivot, placement) * weight;
      sums[1] += rotate(placement.rotation, Vec3(mesh.normals[i]) * for_normals) * weight;
      if (!mesh.tangents.empty())
        sums[2] += rotate(placement.rotation, xyz(mesh.tangents[i]) * stretch) * weight;
    });
    mesh.positions[i] = sums[0];
    mesh.normals[i] = sums[1].normalized();
    if (!mesh.tangents.empty())
      mesh.tangents[i] = make_tangent(mesh.normals[i], sums[2], mesh.tangents[i].w);
  }
  return mesh;
}

std::vector<Outline> outlines_of(const Bake& bake) {
  std::vector<Outline> outlines(bake.manifest.layout.pieces);
  const auto add = [&](const Mesh& mesh) {
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
      for_each_column(bake.manifest, mesh, i, [&](size_t piece, double) {
        outlines[piece].points.push_back(mesh.positions[i] - pivot_of(bake, piece));
      });
    }
  };
  add(bake.mesh);
  for (const Model& model : bake.more_meshes) add(model.meshes[0]);
  for (const Lod& lod : bake.lods) add(lod.mesh);
  parallel_for(outlines.size(), 16, [&](size_t piece) {
    Outline& outline = outlines[piece];
    outline.points = distinct(outline.points);
    for (const Vec3& point : outline.points)
      outline.radius = std::max(outline.radius, point.length());
  });
  return outlines;
}

std::vector<Slabs> slabs_in(const Bake& bake, size_t frame) {
  std::vector<Slabs> slabs;
  for (Outline& outline : outlines_of(bake)) {
    const Vec3 pivot = pivot_of(bake, slabs.size());
    const Placement now = play(bake, slabs.size(), static_cast<double>(frame));
    for (Vec3& point : outline.points) point = place(pivot + point, pivot, now);
    slabs.push_back(now.scale > 0 ? Slabs(outline.points) : Slabs());
  }
  return slabs;
}

Box3 played_bounds(const Bake& bake, bool padding) {
  constexpr size_t runs = 8;
  const std::vector<Outline> outlines = outlines_of(bake);
  const size_t last = bake.manifest.layout.frames - 1;
  // The last frames reach farthest, and then most pieces can be passed over.
  Box3 bounds;
  for (size_t piece = 0; piece < outlines.size(); ++piece)
    extend_by_piece(bake, outlines[piece], piece, last, padding, bounds);
  std::vector<Box3> parts(runs);
  parallel_for(runs, 1, [&](size_t run) {
    Box3 own = bounds;
    for (size_t frame = last * (run + 1) / runs; frame-- > last * run / runs;) {
      for (size_t piece = 0; piece < outlines.size(); ++piece)
        extend_by_piece(bake, outlines[piece], piece, frame, padding, own);
    }
    parts[run] = own;
  });
  for (const Box3& part : parts) bounds.extendBy(part);
  return bounds;
}

}  // namespace vatbake::bake
