#include "sim/bones/rows.h"

#include "sim/core/assert.h"

namespace vatbake::sim {
namespace {

void add_joint_rows(const Link& link, size_t index, std::vector<Row>& rows) {
  const auto limit = [&](RowKind kind, int axis, const Range& range) {
    if (range != Range()) rows.push_back({kind, index, axis, range});
  };
  for (int axis = 0; axis < 3; ++axis) {
    const Range& slide = link.slide[static_cast<size_t>(axis)];
    limit(RowKind::slide, axis, slide);
    limit(RowKind::angle, axis, link.angles[static_cast<size_t>(axis)]);
    if (slide != locked && link.linear_spring.stiffness > 0)
      rows.push_back({RowKind::slide_spring, index, axis, {}, link.linear_spring});
    if (link.angular_spring.stiffness > 0)
      rows.push_back({RowKind::angle_spring, index, axis, {}, link.angular_spring});
  }
  limit(RowKind::twist, 0, link.twist);
  limit(RowKind::cone, 0, link.cone);
}

}  // namespace

std::vector<Row> rows_of(std::span<const Link> links, bool is_pinned) {
  VATBAKE_ASSERT(!links.empty());
  std::vector<Row> rows;
  for (size_t i = 0; i < links.size(); ++i) {
    add_joint_rows(links[i], i, rows);
    for (int probe = 0; probe < std::ssize(links[i].probes); ++probe) {
      rows.push_back({RowKind::contact, i, probe, {.low = 0}});
      if (links[i].friction > 0) rows.insert(rows.end(), 2, {RowKind::friction, i, probe});
    }
  }
  for (int axis = 0; is_pinned && axis < 3; ++axis)
    rows.push_back({RowKind::pin, links.size() - 1, axis, locked});
  return rows;
}

}  // namespace vatbake::sim
