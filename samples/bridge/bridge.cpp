#include <fmt/core.h>

#include "samples/samples.h"
#include "samples/shapes.h"
#include "sim/core/random.h"

namespace vatbake::samples {
namespace {

enum : uint32_t { brick, stone };

// Metres. The bridge runs along X.
constexpr double half_length = 9.6;
constexpr double bank_x = 8.4;  // the banks start here, with a straight joint
constexpr double half_width = 1.5;
constexpr double course = 0.4;
constexpr double brick_length = 0.8;
constexpr int courses = 13;
constexpr double arch_x = 4;  // either side of the middle pier
constexpr double arch_y = 4 * course;
constexpr double arch_inside = 2.6;
constexpr double arch_outside = 3.2;
constexpr int rows = 3;  // across the width

struct Mason {
  std::vector<Part> parts;
  Random random{1};

  void lay(std::string_view kind, Mesh mesh) {
    parts.push_back({fmt::format("{}_{}", kind, parts.size()),
                     tinted(std::move(mesh), Vec3(random.uniform(0.65, 1)))});
  }
};

/// Half the width of the gap that an arch leaves in the brickwork at a height.
double opening_at(double y) {
  const double rise = std::max(y - arch_y, 0.0);
  return std::sqrt(std::max(arch_outside * arch_outside - rise * rise, 0.0));
}

std::string_view kind_at(double from_middle, double y) {
  if (from_middle > bank_x) return "bank";
  return from_middle < arch_x && y < arch_y - 0.01 ? "pier" : "brick";
}

/// One stretch of one course. Its ends may slope, to meet an arch.
void lay_run(Mason& mason, int level, const Vec2& from, const Vec2& to) {
  const double y = level * course;
  const double stagger = level % 2 == 0 ? 0 : brick_length / 2;
  std::vector<Vec2> joints{from};  // x at the bottom and at the top
  for (int i = -12; i <= 12; ++i) {
    const double x = std::clamp(i * brick_length + stagger, -bank_x, bank_x);
    if (x < joints.back().x + 0.01) continue;
    if (x > std::max(from.x, from.y) + 0.2 && x < std::min(to.x, to.y) - 0.2)
      joints.emplace_back(x, x);
  }
  joints.push_back(to);
  for (size_t i = 1; i < joints.size(); ++i) {
    for (int row = 0; row < rows; ++row) {
      const double near = mix(-half_width, half_width, 1.0 * row / rows);
      const double far = mix(-half_width, half_width, (row + 1.0) / rows);
      const auto face = [&](int side) {
        const double height = y + side * course;
        const double left = joints[i - 1][side];
        const double right = joints[i][side];
        return std::vector<Vec3>{
            {left, height, near}, {left, height, far}, {right, height, far}, {right, height, near}};
      };
      mason.lay(kind_at(std::abs(joints[i].x + joints[i - 1].x) / 2, y),
                loft({face(0), face(1)}, brick));
    }
  }
}

void lay_courses(Mason& mason) {
  for (int level = 0; level < courses; ++level) {
    Vec2 gap(opening_at(level * course), opening_at((level + 1) * course));
    if (level * course < arch_y - 0.01) gap = Vec2(arch_inside);
    if (gap.x < 1e-3) {
      lay_run(mason, level, Vec2(-half_length), Vec2(half_length));
      continue;
    }
    lay_run(mason, level, Vec2(-half_length), Vec2(-arch_x) - gap);
    lay_run(mason, level, Vec2(-arch_x) + gap, Vec2(arch_x) - gap);
    lay_run(mason, level, Vec2(arch_x) + gap, Vec2(half_length));
  }
}

void lay_arch(Mason& mason, double middle) {
  constexpr int stones = 17;
  for (int i = 0; i < stones; ++i) {
    for (int row = 0; row < rows; ++row) {
      const auto face = [&](int side) {
        const double z = mix(-half_width - 0.05, half_width + 0.05, 1.0 * (row + side) / rows);
        const auto at = [&](int joint, double radius) {
          return Vec3(middle + radius * std::cos(pi * joint / stones),
                      arch_y + radius * std::sin(pi * joint / stones), z);
        };
        return std::vector{at(i, arch_inside), at(i, arch_outside), at(i + 1, arch_outside),
                           at(i + 1, arch_inside)};
      };
      mason.lay("arch", loft({face(0), face(1)}, stone));
    }
  }
}

void lay_parapet(Mason& mason, double z) {
  constexpr int stones = 16;
  for (int i = 0; i < stones; ++i) {
    const double left = mix(-half_length, half_length, 1.0 * i / stones);
    const double right = mix(-half_length, half_length, (i + 1.0) / stones);
    mason.lay(
        i == 0 || i == stones - 1 ? "bank" : "parapet",
        box({left, courses * course, z - 0.2}, {right, courses * course + 0.6, z + 0.2}, stone));
  }
}

}  // namespace

Model bridge() {
  Mason mason;
  lay_courses(mason);
  for (const double side : {-1.0, 1.0}) {
    lay_arch(mason, side * arch_x);
    lay_parapet(mason, side * (half_width - 0.15));
  }
  return model_of(std::move(mason.parts),
                  {{{"brick", {0.52F, 0.2F, 0.11F, 1}}, {"stone", {0.66F, 0.61F, 0.5F, 1}}}});
}

}  // namespace vatbake::samples
