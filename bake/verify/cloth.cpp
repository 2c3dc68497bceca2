#include "bake/verify/cloth.h"

#include <fmt/core.h>

#include "bake/format/cloth.h"

namespace vatbake::bake {

Check check_cloth(std::span<const sim::ClothReport> reports) {
  std::string problem;
  double stretch = 0;
  double penetration = 0;
  for (const sim::ClothReport& report : reports) {
    if (problem.empty()) problem = cloth_problem(report);
    stretch = std::max(stretch, report.stretch);
    penetration = std::max(penetration, report.penetration);
  }
  return judged("cloth", problem,
                fmt::format("it recorded a stretch of {:.1f}%, and obstacles entered by {:.1f} mm",
                            100 * stretch, 1000 * penetration));
}

}  // namespace vatbake::bake
