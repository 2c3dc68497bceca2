#include "sim/collapse/removal.h"

#include "sim/core/names.h"
#include "sim/geometry/sampling.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

constexpr double crumbling_time = 0.55;  // of √(the model's size / g)
constexpr double crumbling_speed = 0.9;  // of √(g · the median piece's size)

/// Whether the patterns match a piece's name, or that of the node that it was cut from.
bool is_piece_of(std::span<const std::string> patterns, std::string_view name) {
  const size_t stem = name.find_last_not_of("0123456789");
  const bool is_numbered = stem < name.size() - 1 && name[stem] == '_';
  return matches_any(patterns, name) ||
         (is_numbered && matches_any(patterns, name.substr(0, stem)));
}

bool holds(const Removal& removal, const std::string& name, const Vec3& center) {
  if (!removal.names.empty() && !is_piece_of(removal.names, name)) return false;
  if (!removal.position) return true;
  if (removal.radius) return (center - *removal.position).length() <= *removal.radius;
  return Box3(*removal.position - *removal.size / 2, *removal.position + *removal.size / 2)
      .intersects(center);
}

struct Departing {
  uint32_t piece = 0;
  double time = 0;  // s
  double duration = 0;
  Vec3 velocity{0};
  Vec3 spin{0};
};

class Removals : public Force {
 public:
  explicit Removals(std::vector<Departing> departing) : departing_(std::move(departing)) {}

  void forecast(Forecast& forecast) const override {
    for (const Departing& each : departing_) {
      forecast.may_free[each.piece] = true;
      forecast.busy_until = std::max(forecast.busy_until, each.time + each.duration);
    }
  }

  void before_step(Assembly& assembly) override {
    std::erase_if(departing_, [&](const Departing& each) {
      const long age = assembly.steps_since(each.time);
      if (age < 0) return false;
      if (age == 0) {
        if (assembly.placement(each.piece).scale < 1) return true;  // an earlier stage took it
        if (assembly.is_rider(each.piece)) assembly.detach(each.piece);
        assembly.release_together(std::span(&each.piece, 1));
        assembly.world().soften(BodyId(each.piece));
        assembly.push(each.piece, each.velocity, each.spin);
      }
      const double share =
          static_cast<double>(age) * assembly.step_seconds() / std::max(each.duration, 1e-9);
      const double scale = each.duration == 0 ? 0 : std::max(1 - share * share, 0.0);
      assembly.set_scale(each.piece, scale);
      return scale == 0;
    });
  }

 private:
  std::vector<Departing> departing_;
};

Departing departure_of(uint32_t piece, const Removal& removal, const Vec3& middle,
                       const Setup& setup) {
  if (removal.how == Departure::vanish) return {piece, removal.time};
  Random random(setup.seed + 1, piece);
  const double speed = crumbling_speed * std::sqrt(setup.gravity * setup.piece_size);
  const Vec3 outward =
      ((setup.building.bodies[piece].mass.center - middle) * Vec3(1, 0, 1)).normalized();
  return {piece, removal.time, crumbling_time * setup.fall_time() * random.uniform(0.7, 1.3),
          (outward + random_direction(random) * 0.4) * speed,
          random_direction(random) * (speed / setup.piece_size)};
}

/// A table, or NAME@SECONDS.
Codec<Removal> removal_codec() {
  using namespace codec;
  const auto is_whole = [](const Removal& removal) {
    const int shapes = (removal.size ? 1 : 0) + (removal.radius ? 1 : 0);
    return removal.position ? shapes == 1 : shapes == 0 && !removal.names.empty();
  };
  Codec<Removal> table = such_that(
      table_of<Removal>(), "with names, or a position and either a size or a radius", is_whole);
  table.allowed = "NAME@SECONDS or " + table.allowed;
  table.read = [read = table.read](const Value& value) -> std::optional<Removal> {
    if (value.type != Value::Type::text) return read(value);
    const size_t at = value.text.rfind('@');
    if (at == 0 || value.text.empty()) return std::nullopt;
    if (at == std::string::npos) return Removal{{value.text}};
    const auto times = comma_list_of(number(0, an_hour)).read({.text = value.text.substr(at + 1)});
    if (!times || times->size() != 1) return std::nullopt;
    return Removal{.names{value.text.substr(0, at)}, .time = times->front()};
  };
  return table;
}

}  // namespace

Settings settings_of(Removal& removal) {
  using namespace codec;
  return {
      {"names", removal.names, patterns(),
       "The pieces to take away, or the mesh nodes that they were cut from."},
      {"position", removal.position, or_none(vec3(-far, far, metres)),
       "The middle of a region. Pieces whose centres are in it are taken away. With names too, "
       "only those pieces are."},
      {"size", removal.size, or_none(vec3(0, far, metres)), "Makes the region a box of this size."},
      {"radius", removal.radius, or_none(number(0, far, metres)),
       "Makes the region a sphere of this radius."},
      {"time", removal.time, number(0, an_hour, seconds), "When the pieces are taken away."},
      {"how", removal.how, choice<Departure>({"crumble", "vanish"}),
       "With crumble, the pieces burst out and shrink away. With vanish, they are gone at once."},
  };
}

Settings settings_of(RemovalSettings& settings) {
  return {Setting("remove", settings.removals, codec::list_of(removal_codec()),
                  "Takes pieces away at a time. With structure or support, what they held up then "
                  "comes down.")
              .shown_as("[[remove]]\nnames = \"pier\"\ntime = 0.5")};
}

std::unique_ptr<Force> make_force(const RemovalSettings& settings, const Setup& setup,
                                  Notes& notes) {
  std::vector<Removal> removals = settings.removals;
  std::ranges::stable_sort(removals, {}, &Removal::time);
  std::vector<Departing> departing;
  std::vector<bool> is_taken = setup.is_pinned;
  for (const Removal& removal : removals) {
    std::vector<uint32_t> pieces;
    Box3 box;
    for (uint32_t i = 0; i < setup.pieces(); ++i) {
      const Vec3& center = setup.building.bodies[i].mass.center;
      if (setup.is_pinned[i] || !holds(removal, setup.building.names[i], center)) continue;
      box.extendBy(center);
      if (!is_taken[i]) pieces.push_back(i);
      is_taken[i] = true;
    }
    for (const uint32_t piece : pieces)
      departing.push_back(departure_of(piece, removal, box.center(), setup));
    if (!box.isEmpty()) continue;
    notes.warn(
        "nothing_removed",
        removal.position
            ? fmt::format("The removal at {:g} s holds the centre of no piece that is not pinned. "
                          "Enlarge it, or cut more pieces.",
                          removal.time)
            : fmt::format("The removal of \"{}\" names no piece that is not pinned.{}",
                          removal.names[0], did_you_mean(removal.names[0], setup.building.names)));
  }
  return departing.empty() ? nullptr : std::make_unique<Removals>(std::move(departing));
}

}  // namespace vatbake::sim
