#include "tests/support/scenes.h"

#include <fmt/core.h>

#include "io/gltf/writer.h"
#include "sim/geometry/sampling.h"
#include "sim/scene/body.h"

namespace vatbake::test {

std::vector<Part> blocks(int across, int high, int deep, double side) {
  std::vector<Part> parts;
  for (int i = 0; i < across * high * deep; ++i) {
    const Imath::V3i cell(i % across, i / (across * deep), i / across % deep);
    const Vec3 low = Vec3(cell) - Vec3(across, 0, deep) / 2;
    parts.push_back({fmt::format("block_{}", i), samples::box(low * side, (low + Vec3(1)) * side)});
  }
  return parts;
}

std::vector<Part> voronoi_block(const Vec3& size, size_t cells, uint64_t seed) {
  const Box3 block(size * Vec3(-0.5, 0, -0.5), size * Vec3(0.5, 1, 0.5));
  Random random(seed);
  std::vector<Vec3> sites(cells);
  for (Vec3& site : sites) site = random_point(random, block);
  std::vector<Part> parts;
  for (const Vec3& site : sites) {
    Polytope cell = box_polytope(block);
    for (const Vec3& other : sites) {
      const Vec3 normal = (other - site).normalized();
      if (other != site) clip(cell, {normal, normal.dot(site + other) / 2});
    }
    Part& part = parts.emplace_back(Part{fmt::format("cell_{}", parts.size())});
    for (const Polytope::Face& face : cell.faces) {
      std::vector<Vec3> corners;
      for (const uint32_t corner : face.corners) corners.push_back(cell.vertices[corner]);
      samples::add_polygon(part.mesh, corners);
    }
  }
  return parts;
}

std::vector<Part> moved(std::vector<Part> parts, const Mat4& matrix) {
  for (Part& part : parts) part.mesh = transformed(part.mesh, matrix);
  return parts;
}

Mesh merged(const std::vector<Part>& parts) {
  Mesh mesh;
  for (const Part& part : parts) append(mesh, part.mesh);
  return mesh;
}

double volume_of(const Mesh& mesh) {
  return mass_properties(mesh, mesh.positions.at(0)).volume;
}

Palette plain_palette() {
  return {{{"plain"}}};
}

io::Bytes glb_of(std::vector<Part> parts, Palette palette) {
  return io::encode_glb(model_of(std::move(parts), std::move(palette)));
}

Note note_of(const Notes& notes, std::string_view code) {
  const auto note = std::ranges::find(notes.all, code, &Note::code);
  return note == notes.all.end() ? Note{.count = 0} : *note;
}

}  // namespace vatbake::test
