// A chain's joints, limits, springs and contacts, each as one number to hold in a range.
#pragma once

#include <span>

#include "sim/bones/link.h"

namespace vatbake::sim {

enum class RowKind {
  slide,
  slide_spring,
  angle,
  twist,
  cone,
  angle_spring,
  contact,
  friction,
  pin
};

[[nodiscard]] inline bool is_joint(RowKind kind) {
  return kind < RowKind::contact;
}

struct Row {
  RowKind kind = RowKind::slide;
  size_t link = 0;
  int index = 0;  // of its axis, or its probe
  Range range;    // for all but springs and friction
  Spring spring;

  [[nodiscard]] bool is_angular() const {
    return kind >= RowKind::angle && kind <= RowKind::angle_spring;
  }
  [[nodiscard]] bool is_soft() const {
    return kind == RowKind::slide_spring || kind == RowKind::angle_spring ||
           kind == RowKind::friction;
  }
  [[nodiscard]] bool is_locked() const { return range.low == range.high; }
};

/// In order of link. The two friction rows of a contact follow it.
[[nodiscard]] std::vector<Row> rows_of(std::span<const Link> links, bool is_pinned);

}  // namespace vatbake::sim
