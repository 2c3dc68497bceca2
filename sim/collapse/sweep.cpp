#include "sim/collapse/sweep.h"

#include "sim/core/random.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

constexpr double free_climb = 0.02;  // of the model's size; at twice this, a kick has faded out

std::vector<Vec3> centers_of(const Setup& setup) {
  std::vector<Vec3> centers;
  for (const Body& body : setup.building.bodies) centers.push_back(body.mass.center);
  return centers;
}

std::vector<SweepBox> sweep_boxes(const SweepSettings& sweep, const Setup& setup) {
  if (!sweep.boxes.empty() || !sweep.spheres.empty() || sweep.direction == SweepDirection::none)
    return sweep.boxes;
  const double seconds = sweep_seconds(sweep, static_cast<double>(setup.frames) / setup.fps);
  return {preset_sweep(sweep.direction, setup.building.bounds, centers_of(setup), sweep.start,
                       sweep.start + seconds)};
}

ReleaseTimes planned_releases(const SweepSettings& sweep, std::span<const SweepBox> boxes,
                              const Setup& setup) {
  const std::vector<Vec3> centers = centers_of(setup);
  ReleaseTimes times = release_times(centers, boxes, setup.clip_end());
  for (size_t i = 0; i < times.size(); ++i) {
    for (const auto& [center, radius, start, duration] : sweep.spheres) {
      const double share = (centers[i] - center).length() / radius;
      if (share <= 1) times[i] = std::min(times[i].value_or(1e9), start + share * duration);
    }
    if (times[i]) *times[i] += sweep.jitter * Random(~setup.seed, i).uniform();
    if (setup.is_pinned[i]) times[i].reset();
  }
  return times;
}

/// The part of `wanted` that `actual` lacks, but no more than that share of it.
Vec3 shortfall(const Vec3& wanted, const Vec3& actual, double most) {
  return wanted == Vec3(0)
             ? wanted
             : wanted * std::clamp(1 - actual.dot(wanted) / wanted.length2(), 0.0, most);
}

/// Gives whether the piece still needs it.
bool urge(size_t piece, const Kick& kick, Assembly& assembly) {
  const Vec3 velocity = assembly.velocity_of(piece);
  if (-velocity.y > kick.velocity.length()) return false;
  const double most = assembly.step_seconds() / std::max(kick.rise_time, assembly.step_seconds());
  // Pushed on against a slope, it would climb out of the building as if something had burst.
  const double size = longest_side(assembly.setup().building.bounds);
  const double climbed =
      eased(assembly.placement(piece).offset.y - free_climb * size, free_climb * size);
  const Vec3 held_down(0, -climbed * std::max(velocity.y, 0.0), 0);
  assembly.push(piece, shortfall(kick.velocity, velocity, most) * (1 - climbed) + held_down,
                shortfall(kick.spin, assembly.spin_of(piece), most) * (1 - climbed));
  return true;
}

class Sweep : public Force {
 public:
  Sweep(const SweepSettings& sweep, const Setup& setup)
      : boxes_(sweep_boxes(sweep, setup)),
        times_(planned_releases(sweep, boxes_, setup)),
        kicks_(make_kicks(setup, times_, sweep.kick)),
        is_kicked_(setup.pieces()) {}

  void forecast(Forecast& forecast) const override {
    forecast.boxes = boxes_;
    for (size_t i = 0; i < times_.size(); ++i) {
      if (times_[i]) forecast.may_free[i] = true;
      forecast.throw_speeds[i] += kicks_[i].velocity.length();
      forecast.busy_until = std::max(forecast.busy_until, times_[i].value_or(0));
    }
  }

  void start(Assembly& assembly) override {
    for (const std::optional<double>& time : times_)
      release_steps_.push_back(steps_in(time.value_or(0), assembly.step_seconds()));
  }

  void before_step(Assembly& assembly) override {
    const long now = assembly.steps_since(0);
    for (size_t i = 0; i < times_.size(); ++i) {
      const long age = now - release_steps_[i];
      if (!times_[i] || age < 0) continue;
      if (age == 0) {
        // A piece that something else has freed is already on its way, unless its chunk took it.
        is_kicked_[i] = assembly.is_held(i) || assembly.carrier(i) != BodyId(i);
        assembly.release(i);
        if (is_kicked_[i] && kicks_[i].jolt > 0) assembly.push(i, {0, kicks_[i].jolt, 0});
      }
      if (!is_kicked_[i]) continue;
      const long steps = std::max(steps_in(kicks_[i].duration, assembly.step_seconds()), 1L);
      is_kicked_[i] = age < steps && urge(i, kicks_[i], assembly);
    }
  }

 private:
  std::vector<SweepBox> boxes_;
  ReleaseTimes times_;
  std::vector<long> release_steps_;
  std::vector<Kick> kicks_;
  std::vector<bool> is_kicked_;
};

}  // namespace

bool is_on(const SweepSettings& sweep) {
  return sweep.direction != SweepDirection::none || !sweep.boxes.empty() || !sweep.spheres.empty();
}

double sweep_seconds(const SweepSettings& sweep, double clip_seconds) {
  return sweep.duration.value_or(clip_seconds / 2);
}

Settings settings_of(SweepSettings& sweep) {
  using namespace codec;
  const auto has_keys = [](const SweepBox& box) { return !box.keys.empty(); };
  const Settings own{
      {"sweep.direction", sweep.direction,
       choice<SweepDirection>({"down", "up", "+x", "-x", "+z", "-z", "all", "none"}),
       "The way that a box crosses the model. It frees each piece as it reaches the piece's centre "
       "of mass. With all, every piece is freed at once. With none, there is no box."},
      {"sweep.start", sweep.start, number(0, an_hour, seconds), "When the sweep's box sets out."},
      {"sweep.duration", sweep.duration, or_auto(number(0, an_hour, seconds)),
       "How long the box takes to cross the model; by default half the clip. Longer makes the "
       "building peel, and shorter makes it drop."},
      {"sweep.jitter", sweep.jitter, number(0, an_hour, seconds),
       "Each piece is freed up to this much later, at random. More makes a ragged front."},
      Setting("sweep.box", sweep.boxes,
              list_of(such_that(table_of<SweepBox>(), "with at least one key", has_keys)),
              "Boxes that you key yourself, in place of the one that sweep.direction gives. A box "
              "appears at its first key and stays at its last.")
          .shown_as(
              "[[sweep.box]]\nkeys = [\n  {time = 0, position = [-6, 2, 0], size = [4, 8, 8]},\n"
              "  {time = 2, position = [6, 2, 0], size = [4, 8, 8], rotation = [0, 0, 20]},\n]"),
      Setting("sweep.sphere", sweep.spheres, list_of(table_of<SweepSphere>()),
              "Spheres that grow, and free each piece as they reach it. They take the place of the "
              "box that sweep.direction gives.")
          .shown_as("[[sweep.sphere]]\ncenter = [0, 1, 2]\nradius = 3\nduration = 0.5"),
  };
  return joined({own, settings_of(sweep.kick)});
}

std::unique_ptr<Force> make_force(const SweepSettings& sweep, const Setup& setup,
                                  Notes& /*notes*/) {
  return std::make_unique<Sweep>(sweep, setup);
}

}  // namespace vatbake::sim
