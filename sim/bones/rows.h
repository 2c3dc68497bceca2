// A chain's joints, limits, springs, pins and ties, each as one number to hold in a range.
#pragma once

#include <span>

#include "sim/bones/link.h"

namespace vatbake::sim {

enum class RowKind : uint8_t { slide, slide_spring, angle, twist, cone, angle_spring, pin, tie };

struct Row {
  RowKind kind = RowKind::slide;
  size_t link = 0;
  int axis = 0;
  Range range;       // for all but springs and ties
  Spring spring;     // for those
  size_t index = 0;  // of a pin or a tie in the drive
  size_t other = 0;  // the link at a tie's other end

  [[nodiscard]] bool is_angular() const {
    return kind >= RowKind::angle && kind <= RowKind::angle_spring;
  }
  [[nodiscard]] bool is_soft() const { return spring.stiffness > 0; }
  [[nodiscard]] bool is_locked() const { return range.low == range.high; }
};

/// In order of link.
[[nodiscard]] std::vector<Row> rows_of(std::span<const Link> links, bool is_pinned,
                                       std::span<const Tie> ties = {});

/// Whether a row or a contact takes part in a step.
enum class Activity : uint8_t {
  inactive,  // it is within its range
  at_low,    // it is held at the low end of its range
  at_high,   // it is held at the high end of its range
  always,    // a locked row, a spring, or the friction of a loaded contact
};

struct RowState {
  Activity activity = Activity::inactive;
  double impulse = 0;
  double rate = 0;  // of a spring's value, in the last step
};

}  // namespace vatbake::sim
