// One number over time, as FBX keys it.
#pragma once

#include <vector>

#include "io/fbx/record.h"

namespace vatbake::io::fbx {

/// What a curve does beyond one of its ends.
struct Extrapolation {
  char kind = 'C';       // Constant, Keep the slope, Repeat, Add each repeat to the last, or Mirror
  double repeats = 1e9;  // after which it holds
};

struct Curve {
  enum class Span { hold, hold_next, line, bezier };

  /// A Bézier handle: its slope in units a second, and its length as a share of the span.
  struct Handle {
    double slope = 0;
    double reach = 1.0 / 3;
  };

  struct Key {
    double time = 0;  // s
    double value = 0;
    Span span = Span::line;  // from here to the next key
    Handle in;
    Handle out;
  };

  std::vector<Key> keys;  // in order of time
  Extrapolation before;
  Extrapolation after;
  bool varies = false;
  bool jumps = false;  // it has a stepped key that changes its value

  /// There must be a key.
  [[nodiscard]] double at(double time) const;
};

[[nodiscard]] Curve read_curve(const Record& record, double tick_rate);

}  // namespace vatbake::io::fbx
