// What an artist asks to have changed in a finished motion.
#pragma once

#include "sim/geometry/math.h"
#include "sim/settings/setting.h"

namespace vatbake::sim {

struct Edit {
  std::vector<std::string> names;
  bool hides = false;
  double delay = 0;             // s
  std::optional<Vec3> land_at;  // m
  bool is_made = false;         // already, in the take that is locked
};

/// A box or a sphere in which no debris ends.
struct KeepOut {
  Vec3 position{0};              // m
  std::optional<Vec3> size;      // m
  std::optional<double> radius;  // m

  [[nodiscard]] bool meets(const Box3& box) const;
  [[nodiscard]] double reach() const { return radius ? *radius : size.value().length() / 2; }
};

struct ReviseSettings {
  std::vector<std::string> redo;
  std::vector<Edit> edits;
  std::vector<KeepOut> keep_outs;

  [[nodiscard]] bool is_on() const { return !redo.empty() || !edits.empty() || !keep_outs.empty(); }
};

[[nodiscard]] Settings settings_of(Edit& edit);
[[nodiscard]] Settings settings_of(KeepOut& region);
[[nodiscard]] Settings settings_of(ReviseSettings& revise);

}  // namespace vatbake::sim
