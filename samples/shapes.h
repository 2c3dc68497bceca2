// Simple meshes, from which the samples and the tests build their models.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sim/scene/mesh.h"

namespace vatbake::samples {

/// Adds a flat convex polygon, anticlockwise from its front, with UVs at one repeat a metre.
void add_polygon(Mesh& mesh, const std::vector<Vec3>& corners, uint32_t material = 0);

enum class Ends { both, top, none };

/// Joins rings of equal length, from the bottom up. Each runs anticlockwise seen from above.
[[nodiscard]] Mesh loft(const std::vector<std::vector<Vec3>>& rings, uint32_t material = 0,
                        Ends ends = Ends::both);

/// A level regular polygon round the Y axis.
[[nodiscard]] std::vector<Vec3> ring(double radius, double height, int sides);

[[nodiscard]] Mesh box(const Vec3& low, const Vec3& high, uint32_t material = 0,
                       Ends ends = Ends::both);

/// A smooth sheet of `columns` by `rows` vertices, with tangents. `place` and `material` are given
/// UVs, which run from 0 to 1 across it and down it.
[[nodiscard]] Mesh grid(uint32_t columns, uint32_t rows,
                        const std::function<Vec3(const Vec2&)>& place,
                        const std::function<uint32_t(const Vec2&)>& material = {});

/// Gives every vertex this colour, as a further colour set.
[[nodiscard]] Mesh tinted(Mesh mesh, const Vec3& color);

}  // namespace vatbake::samples
