// Closed test solids, and measures of closedness that share no code with the fracture.
#pragma once

#include "bake/fracture/dress.h"
#include "sim/fracture/cut/placed.h"
#include "sim/fracture/fracture.h"
#include "sim/fracture/patterns/pattern.h"
#include "tests/support/scenes.h"

namespace vatbake::test {

inline constexpr uint32_t inside_material = 99;

/// Round the Y axis.
[[nodiscard]] Mesh torus(double radius, double tube, int sides);

[[nodiscard]] Mesh inside_out(Mesh mesh);

/// Edges that no other runs back along, with vertices matched as a file's floats would be.
[[nodiscard]] size_t open_edge_count(const Mesh& mesh);

/// Of the triangles that have, or do not have, the inside's material.
[[nodiscard]] double inside_area(const Mesh& mesh);
[[nodiscard]] double outside_area(const Mesh& mesh);

/// Whether any triangle lies between the two points.
[[nodiscard]] bool is_blocked(const Mesh& mesh, const Vec3& from, const Vec3& to);

struct CutSettings {
  sim::RepairSettings repair;
  sim::PatternSettings pattern;
  MadeOf made_of = MadeOf::stone;
  std::vector<sim::PlacedCut> cuts;
  bake::DressSettings dress;
};

struct Broken {
  std::vector<Part> pieces;
  Notes notes;
};

[[nodiscard]] Broken broken(const Mesh& mesh, size_t count, const CutSettings& settings = {},
                            uint64_t seed = 1);

}  // namespace vatbake::test
