// What a thing is made of, which decides how it breaks, and how its pieces weigh and slide.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace vatbake {

enum class MadeOf { stone, brick, wood, glass, metal, foliage, whole };

struct MadeOfTraits {
  std::string_view name;
  double density;    // as a multiple of stone's 2,400 kg/m³
  double grip;       // its friction, as a multiple of stone's
  double roughness;  // of its cracks, as a multiple of stone's
  double fineness;   // how many pieces a square metre of it gets, as a multiple of stone's
  // The stresses that it bears, as multiples of the compression that stone does.
  double tension;
  double compression;
  double shear;
  double stretch;  // how far a crack opens before it parts, as a share of a piece's size
};

/// In the order of the enumerators.
inline constexpr std::array<MadeOfTraits, 7> made_of_traits{{
    {"stone", 1, 1, 1, 1, 0.15, 1, 0.25, 0},
    {"brick", 0.8, 1.2, 0.2, 1, 0.08, 0.7, 0.15, 0},
    {"wood", 0.25, 0.8, 0.45, 1, 0.6, 0.8, 0.3, 0.6},
    {"glass", 1.05, 0.5, 0.15, 1.6, 0.04, 0.3, 0.06, 0},
    {"metal", 3.2, 0.7, 0.5, 1, 3, 4, 2, 1},
    {"foliage", 0.02, 1.8, 1.6, 0.35, 0.02, 0.02, 0.02, 0},
    {"whole", 1, 1, 0, 1, 0.15, 1, 0.25, 0},
}};

[[nodiscard]] inline const MadeOfTraits& traits_of(MadeOf kind) {
  return made_of_traits.at(static_cast<size_t>(kind));
}

[[nodiscard]] inline std::vector<std::string> made_of_names() {
  std::vector<std::string> names;
  for (const MadeOfTraits& traits : made_of_traits) names.emplace_back(traits.name);
  return names;
}

}  // namespace vatbake
