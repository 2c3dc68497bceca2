#include "bake/format/dust.h"

#include <nlohmann/json.hpp>

#include "io/files/base64.h"
#include "sim/core/random.h"

namespace vatbake::bake {
namespace {

constexpr double shortest_life = 0.25;  // s; a puff with less time left would only flicker
constexpr double pale_share = 0.7;      // ground to powder, everything is paler and greyer

struct PuffStyle {
  int count;
  double size;  // of the piece's, for the strongest event
  double life;  // s
  double opacity;
};

/// By the kind of event.
constexpr std::array<PuffStyle, event_kind_names.size()> puff_styles{
    {{1, 1.5, 1.3, 0.4}, {3, 2.4, 2.0, 0.5}, {2, 1.3, 1.2, 0.45}, {1, 1.0, 0.9, 0.3}}};

double dustiness(MadeOf kind) {
  if (kind == MadeOf::glass || kind == MadeOf::metal) return 0.2;
  return kind == MadeOf::wood || kind == MadeOf::foliage ? 0.55 : 1;
}

double clip_end_after(const Manifest& manifest, double time) {
  double end = 0;
  for (const ClipRange& clip : clips_of(manifest)) {
    if (static_cast<double>(clip.first) <= time * manifest.fps + 1e-3)
      end = static_cast<double>(clip.first + clip.frames - 1) / manifest.fps;
  }
  return end;
}

Puff puff_from(const Event& event, double size, Random& random) {
  const PuffStyle& style = puff_styles.at(static_cast<size_t>(event.kind));
  const double angle = random.uniform(0, 2 * pi);
  const Vec3 outward(std::cos(angle), 0, std::sin(angle));
  Puff puff{event.time, style.life * random.uniform(0.75, 1.25)};
  puff.size =
      size * style.size * (0.55 + 0.45 * std::sqrt(event.strength)) * random.uniform(0.8, 1.2);
  // From a landing it rolls out along the ground. In the air it follows the piece a little.
  const Vec3 along = event.velocity * 0.1;
  puff.drift =
      event.kind == EventKind::impact
          ? (outward * random.uniform(0.3, 0.7) + Vec3(0, 0.25, 0)) * puff.size
          : outward * (0.2 * puff.size) + along / std::max(along.length() / puff.size, 1.0);
  puff.position = event.position + (outward * 0.1 + Vec3(0, 0.1, 0)) * puff.size;
  puff.color = mix(event.color, Vec3(0.52, 0.47, 0.40), pale_share) * random.uniform(0.8, 1.1);
  puff.opacity = style.opacity * dustiness(event.made_of);
  return puff;
}

}  // namespace

std::vector<Puff> dust_of(const Bake& bake) {
  std::vector<Puff> puffs;
  if (bake.events.empty()) return puffs;
  const double largest = 0.25 * longest_side(bounds_of(bake.mesh.positions));
  for (size_t i = 0; i < bake.events.size(); ++i) {
    const Event& event = bake.events[i];
    const double left = clip_end_after(bake.manifest, event.time) - event.time;
    if (event.size == 0 || left < shortest_life) continue;
    Random random(i);
    for (int k = 0; k < puff_styles.at(static_cast<size_t>(event.kind)).count; ++k) {
      puffs.push_back(puff_from(event, std::min(event.size, largest), random));
      puffs.back().life = std::min(puffs.back().life, left);
    }
  }
  return puffs;
}

Puff puff_at(Puff puff, double time) {
  const double age = std::clamp((time - puff.time) / puff.life, 0.0, 1.0);
  const double spread = 1 - std::pow(1 - age, 3);
  puff.position += puff.drift * spread;
  puff.size *= 0.35 + 0.65 * spread;
  puff.opacity *= std::min(8 * age, 1.0) * (1 - age) * (1 - age);
  return puff;
}

const std::vector<uint8_t>& dust_sprite() {
  static const std::vector<uint8_t> sprite = [] {
    constexpr int billows = 40;
    std::vector<double> depth(sprite_side * sprite_side);
    const auto place = [](size_t i) {
      const Imath::Vec2<size_t> texel(i % sprite_side, i / sprite_side);
      return (Vec2(texel) + Vec2(0.5)) * (2.0 / sprite_side) - Vec2(1);
    };
    Random random(3);
    for (int billow = 0; billow < billows; ++billow) {
      const double angle = random.uniform(0, 2 * pi);
      const double out = 0.66 * std::sqrt(random.uniform());
      const double radius = random.uniform(0.1, 0.4 - 0.3 * out);
      const Vec2 center = Vec2(std::cos(angle), std::sin(angle)) * out;
      for (size_t i = 0; i < depth.size(); ++i)
        depth[i] += 0.6 * std::exp(-(place(i) - center).length2() / (radius * radius));
    }
    std::vector<uint8_t> alphas;
    for (size_t i = 0; i < depth.size(); ++i)
      alphas.push_back(static_cast<uint8_t>(255 * (1 - std::exp(-depth[i])) *
                                            eased(0.97 - place(i).length(), 0.3)));
    return alphas;
  }();
  return sprite;
}

nlohmann::ordered_json dust_json(std::span<const Puff> puffs) {
  std::vector<double> numbers;
  for (const auto& [time, life, at, drift, size, color, opacity] : puffs) {
    for (const double number : {time, life, at.x, at.y, at.z, drift.x, drift.y, drift.z, size,
                                color.x, color.y, color.z, opacity})
      numbers.push_back(std::floor(number * 1e4) / 1e4);  // down, so that none outlives its clip
  }
  if (numbers.empty()) return nullptr;
  return {{"side", sprite_side}, {"sprite", io::base64(dust_sprite())}, {"puffs", numbers}};
}

}  // namespace vatbake::bake
