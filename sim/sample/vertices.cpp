#include "sim/sample/vertices.h"

#include <map>
#include <tuple>
#include <utility>

#include "sim/core/assert.h"
#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

constexpr double most_split = 0.1;  // share of corners; some meet only by chance in one frame

/// Splits each group by a key. Groups are numbered in order of their first member.
template <class KeyOf>
size_t refine(std::vector<uint32_t>& groups, KeyOf key_of) {
  std::vector<uint32_t> firsts;
  std::vector<uint32_t> renumbered(groups.size(), UINT32_MAX);  // of each old group's first part
  std::map<std::pair<uint32_t, decltype(key_of(0))>, uint32_t> other_parts;
  for (uint32_t i = 0; i < groups.size(); ++i) {
    const auto next = static_cast<uint32_t>(firsts.size());
    uint32_t& first_part = renumbered[groups[i]];
    if (first_part == UINT32_MAX) first_part = next;
    const bool stays = first_part == next || key_of(firsts[first_part]) == key_of(i);
    groups[i] =
        stays ? first_part : other_parts.try_emplace({groups[i], key_of(i)}, next).first->second;
    if (groups[i] == next) firsts.push_back(i);
  }
  return firsts.size();
}

auto place_key(const Mesh& mesh, size_t i) {
  const Vec3f p(mesh.positions[i]);
  return std::tuple(p.x, p.y, p.z);
}

void add_frame(const Mesh& rest, const Mesh& now, std::span<const uint32_t> columns,
               std::span<Placement> row) {
  std::vector<Quat> tilts(row.size());
  std::vector<Vec2> twists(row.size(), Vec2(0));  // the cosine and sine, summed over edges
  for (size_t i = 0; i < columns.size(); ++i)
    tilts[columns[i]] = turn_onto(rest.normals[i], now.normals[i]);
  for (const Triangle& triangle : rest.triangles) {
    for (size_t k = 0; k < 6; ++k) {
      const uint32_t from = triangle.corners[k / 2];
      const uint32_t to = triangle.corners[(k / 2 + 1 + k % 2) % 3];
      const Vec3 normal(now.normals[from]);
      const Vec3 before =
          normal.cross(rotate(tilts[columns[from]], rest.positions[to] - rest.positions[from]));
      const Vec3 after = normal.cross(now.positions[to] - now.positions[from]);
      twists[columns[from]] += Vec2(before.dot(after), normal.dot(before.cross(after)));
    }
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    const Vec2& twist = twists[columns[i]];
    const Quat turn = axis_angle(now.normals[i], std::atan2(twist.y, twist.x)) * tilts[columns[i]];
    row[columns[i]] = {now.positions[i] - rest.positions[i], 1,
                       turn.v.length() < 1e-7 ? Quat() : turn};
  }
}

}  // namespace

VertexMotion follow_vertices(const std::function<Mesh(size_t)>& mesh_at, const Timeline& timeline,
                             const std::function<void(size_t)>& check_columns) {
  VATBAKE_ASSERT(!timeline.moments.empty());
  const size_t frames = timeline.moments.size();
  Mesh rest = mesh_at(0);
  std::vector<uint32_t> columns(rest.positions.size());
  size_t count = 0;
  // Once each vertex has a column of its own, no later frame can split one.
  for (size_t frame = 0; frame < frames && count < columns.size(); ++frame) {
    const Mesh now = mesh_at(frame);
    const size_t before = std::exchange(
        count, refine(columns, [&](size_t i) {
          return std::pair(place_key(now, i),
                           std::tuple(now.normals[i].x, now.normals[i].y, now.normals[i].z));
        }));
    if (count != before) check_columns(count);
  }
  Motion motion{
      timeline.fps, frames,        std::vector<Vec3>(count), std::vector<Placement>(count * frames),
      {},           timeline.clips};
  parallel_for(frames, 1, [&](size_t frame) {
    add_frame(rest, mesh_at(frame), columns,
              std::span(motion.placements).subspan(frame * count, count));
  });
  rest.joint_sets = {{}};
  for (size_t i = 0; i < columns.size(); ++i) {
    motion.pivots[columns[i]] = rest.positions[i];
    rest.joint_sets[0].emplace_back(static_cast<float>(columns[i]));
  }
  return {without_repeated_vertices(rest), std::move(motion)};
}

Mesh unwelded(const Mesh& mesh) {
  Mesh loose = flat_shaded(mesh);
  for (size_t i = 0; i < loose.normals.size(); ++i)
    loose.normals[i] = mesh.normals[mesh.triangles[i / 3].corners[i % 3]];
  return loose;
}

bool have_same_topology(const Mesh& a, const Mesh& b) {
  if (a.positions.size() != b.positions.size()) return false;
  std::vector<uint32_t> groups(a.positions.size());
  const size_t places = refine(groups, [&](size_t i) { return place_key(a, i); });
  const size_t parted = refine(groups, [&](size_t i) { return place_key(b, i); }) - places;
  return static_cast<double>(parted) <= most_split * static_cast<double>(places);
}

}  // namespace vatbake::sim
