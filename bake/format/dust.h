// Puffs of dust, worked out once from a bake's events, so that every player shows the same ones.
#pragma once

#include "bake/format/bake.h"

namespace vatbake::bake {

struct Puff {
  double time = 0;  // s of the bake, when it appears
  double life = 0;  // s
  Vec3 position{0};
  Vec3 drift{0};    // m, over its life
  double size = 0;  // m, its diameter at the end
  Vec3 color{1};    // linear RGB
  double opacity = 1;
};

/// In order of time. Each is gone by the end of the clip that it starts in.
[[nodiscard]] std::vector<Puff> dust_of(const Bake& bake);

/// As it looks at that time of the bake: its position, size and opacity then. Players do the same.
[[nodiscard]] Puff puff_at(Puff puff, double time);

inline constexpr size_t sprite_side = 48;

/// A soft, uneven blot: an alpha for each texel, by rows.
[[nodiscard]] const std::vector<uint8_t>& dust_sprite();

/// The sprite and the puffs, as docs/reference/format.md gives them. Null if there is no dust.
[[nodiscard]] nlohmann::ordered_json dust_json(std::span<const Puff> puffs);

}  // namespace vatbake::bake
