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

std::vector<Row> rows_of(std::span<const Link> links, bool is_pinned, std::span<const Tie> ties) {
  VATBAKE_ASSERT(!links.empty());
  std::vector<Row> rows;
  size_t pins = 0;
  for (size_t i = 0; i < links.size(); ++i) {
    add_joint_rows(links[i], i, rows);
    for (size_t tie = 0; tie < ties.size(); ++tie) {
      if (ties[tie].link == i && ties[tie].spring.stiffness > 0)
        rows.push_back({RowKind::tie, i, 0, {}, ties[tie].spring, tie, ties[tie].other});
    }
    if (!is_pinned || (i + 1 < links.size() && links[i + 1].root == links[i].root)) continue;
    for (int axis = 0; axis < 3; ++axis) rows.push_back({RowKind::pin, i, axis, locked, {}, pins});
    ++pins;
  }
  return rows;
}

}  // namespace vatbake::sim
