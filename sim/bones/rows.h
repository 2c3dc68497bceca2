// A chain's joints, limits, springs and contacts, each as one number and its gradient.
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

struct Row {
  RowKind kind = RowKind::slide;
  size_t link = 0;
  int index = 0;  // of its axis, or its probe
  Range range;    // for all but springs and friction
  Spring spring;

  [[nodiscard]] bool is_joint() const { return kind < RowKind::contact; }
  [[nodiscard]] bool is_angular() const {
    return kind >= RowKind::angle && kind <= RowKind::angle_spring;
  }
  [[nodiscard]] bool is_soft() const {
    return kind == RowKind::slide_spring || kind == RowKind::angle_spring ||
           kind == RowKind::friction;
  }
};

/// A joint's row acts on the link before too, with `-linear` and `parent_angular`.
struct Reading {
  double value = 0;
  Vec3 linear{0};
  Vec3 angular{0};
  Vec3 parent_angular{0};
};

/// In order of link. The two friction rows of a contact follow it.
[[nodiscard]] std::vector<Row> rows_of(std::span<const Link> links, bool is_pinned);

/// Of the `wanted` rows, in order. Friction's readings are left alone, as they are needed only in
/// contact.
void read_rows(std::span<const Link> links, std::span<const Row> rows,
               std::span<const size_t> wanted, std::span<const BodyState> bodies,
               const Drive& drive, std::span<Reading> readings);

/// How far a link has moved and turned from where the animation puts it on the link before.
[[nodiscard]] Transform deviation_of(std::span<const Link> links, std::span<const BodyState> bodies,
                                     const Drive& drive, size_t link);

}  // namespace vatbake::sim
