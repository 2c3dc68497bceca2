// Gravity goes with the model's size, so times are the same for every model, and a speed is so many
// of the model's sizes in a second. That is why a preset looks the same at any scale.
#include "bake/collapse/presets.h"

#include "sim/core/names.h"
#include "sim/fracture/made_of/guess.h"
#include "sim/geometry/triangle_tree.h"
#include "sim/structure/bonds.h"

namespace vatbake::bake {
namespace {

constexpr double usual_clip = 4;  // s; in a shorter clip, everything is quicker

/// What a preset knows of the model.
struct Subject {
  Box3 bounds;         // of what is above the ground
  double height = 0;   // m; for a low, wide model, more than it really is
  Vec3 way;            // level, that it falls or is hit
  double toward = 0;   // the same, in radians
  Vec3 hit;            // where a blow that way meets it
  double depth = 0;    // m, from there to its far side
  double breadth = 0;  // m, about the lesser of its height and its width across the blow
  bool has_glass = false;
  double pace = 1;  // multiplies times
};

/// Three digits are enough, and make a printed job easy to read.
double tidy(double value) {
  return std::stod(fmt::format("{:.3g}", value));
}

/// To a thousandth of the model's size, or finer.
Vec3 tidy(const Vec3& point, const Subject& subject) {
  const double step = std::pow(10, std::floor(std::log10(subject.height)) - 3);
  return {std::round(point.x / step) * step, std::round(point.y / step) * step,
          std::round(point.z / step) * step};
}

/// Where a ray along the way first meets the model, as near to `aim` as it does.
void aim_blow(Subject& subject, const Source& source, const Vec3& aim) {
  std::vector<TrianglePoints> triangles;
  for (const Part& part : source.parts)
    std::ranges::copy(triangles_of(part.mesh), std::back_inserter(triangles));
  const TriangleTree tree(std::move(triangles));
  const Vec3 back = subject.way * subject.bounds.size().length();
  const TrianglePoints& nearest = tree.triangles()[tree.nearest(aim).triangle];
  subject.hit = mix(nearest_on_triangle(nearest, aim), center_of(nearest), 0.1);
  for (const Vec3& through : {aim, subject.hit}) {
    const std::vector<Hit> hits = tree.hits(through - back, subject.way);
    if (hits.empty()) continue;
    subject.hit = through - back + subject.way * hits.front().distance;
    subject.depth = hits.back().distance - hits.front().distance;
    return;
  }
}

/// Whether so much of it is glass that it is a window, and not a house that has some.
bool is_window(const Source& source, const sim::MadeOfSettings& made_of) {
  sim::MadeOfGuesser guesser(made_of, source.palette);
  double glass = 0;
  double rest = 0;
  for (const Part& part : source.parts) {
    for (Mesh& mesh : split_by_material(part.mesh)) {
      double area = 0;
      for (const TrianglePoints& triangle : triangles_of(mesh))
        area += area_vector(triangle).length();
      (guesser.decide({part.name, std::move(mesh)}) == MadeOf::glass ? glass : rest) += area;
    }
  }
  return glass > 0.2 * rest && rest > 0.2 * glass;
}

Subject subject_of(const CollapseJob& job, const Source& source) {
  Subject subject{bounds_of(source.parts)};
  Box3& bounds = subject.bounds;
  bounds.min.y = std::clamp(job.motion.floor.ground_level.value_or(bounds.min.y), bounds.min.y,
                            bounds.center().y);
  const Vec3 size = bounds.size();
  subject.height = std::max(size.y, longest_side(bounds) / 3);
  // A wall falls flat and is hit on its face. Anything else falls to the side, and is hit in front.
  const bool goes_along_z =
      job.preset.kind == Preset::topple ? size.z < 0.7 * size.x : size.x > 0.7 * size.z;
  subject.toward = job.preset.toward.value_or(goes_along_z ? -pi / 2 : 0);
  subject.way = {std::cos(subject.toward), 0, std::sin(subject.toward)};
  subject.breadth = std::min(
      subject.height, 1.3 * (std::abs(subject.way.z) * size.x + std::abs(subject.way.x) * size.z));
  const double level = job.preset.kind == Preset::breach ? 0.3 : 0.55;
  aim_blow(subject, source,
           job.pieces.pattern.at.value_or(bounds.center() + Vec3(0, (level - 0.5) * size.y, 0)));
  subject.hit = job.pieces.pattern.at.value_or(subject.hit);
  subject.has_glass = is_window(source, job.pieces.made_of);
  subject.pace =
      std::min(static_cast<double>(job.motion.frames) / job.motion.fps / usual_clip, 1.0);
  return subject;
}

/// Writes one preset into a job.
class PresetWriter {
 public:
  PresetWriter(CollapseJob& job, const Subject& subject) : job_(job), subject_(subject) {}

  void crumble() {
    fall_in(1.15);
    auto& sweep = job_.motion.force<sim::SweepSettings>();
    sweep.duration = seconds(2.2);
    sweep.jitter = seconds(0.15);
    // Left to itself, the kick suits the usual gravity.
    const double heavier = job_.motion.physics.gravity_scale / sim::PhysicsSettings().gravity_scale;
    sweep.kick.strength = tidy(0.7 * std::sqrt(heavier));
    sweep.kick.duration = seconds(1.2);
    job_.motion.force<sim::SupportSettings>().is_needed = true;
  }

  void implode() {
    fall_in(1.3);
    job_.motion.physics.friction = 0.8;
    job_.motion.physics.linear_damping = 0.4;
    bear(2, 2.2).compression = 0.3;
    const Vec3 size = subject_.bounds.size();
    const Vec3 base(subject_.bounds.center().x, subject_.bounds.min.y, subject_.bounds.center().z);
    job_.motion.force<sim::RemovalSettings>().removals = {
        {.position = tidy(base, subject_),
         .size = tidy(size * Vec3(1.1, 0.44, 1.1), subject_),
         .time = seconds(0.05)}};
  }

  void topple() {
    fall_in(1.0);
    job_.motion.physics.friction = 0.7;
    bear(6, 2.3);
    auto& felling = job_.motion.force<sim::FellingSettings>();
    felling.toward = subject_.toward;
    // A squat building must lean further before its weight takes it over.
    const Vec3 size = subject_.bounds.size();
    if (size.y < 1.7 * std::min(size.x, size.z)) felling.angle = 35 * degree;
  }

  void explode() {
    fall_in(0.8);
    bear(3, 1);
    // From within a wall, it would throw every piece along the wall.
    const Vec3 middle = subject_.bounds.center() - Vec3(0, 0.3 * subject_.bounds.size().y, 0) -
                        subject_.way * (is_flat() ? 0.25 * subject_.height : 0);
    blast({.position = job_.pieces.pattern.at.value_or(middle),
           .speed = 2.2 * subject_.height,
           .radius = 1.3 * subject_.bounds.size().length(),
           .falloff = 1.5});
  }

  void breach() {
    fall_in(1.0);
    bear(40, std::nullopt);
    const double radius = 0.27 * subject_.breadth;
    hit_at(radius * 1.2, 12);
    // Debris goes on through a wall. From a building it bursts back out, where it can be seen.
    const bool goes_through = subject_.depth < 1.5 * radius;
    blast(
        {.position =
             subject_.hit + subject_.way * (goes_through ? subject_.depth / 2 : 0.2 * radius),
         .speed = (goes_through ? 1.1 : 0.8) * subject_.height,
         .radius = radius,
         .falloff = 0.3,
         .direction = tidy(subject_.way * (goes_through ? 1 : -1) + Vec3(0, 0.2, 0), {.height = 1}),
         .cone = pi});
  }

  void shatter() {
    fall_in(0.55);
    hit_at(0.3 * subject_.breadth, 6);
    if (job_.pieces.count) job_.pieces.count = 80;
    job_.chips = 120;
    if (!is_flat()) {
      return blast({.position = subject_.hit + subject_.way * (0.35 * subject_.depth) -
                                Vec3(0, 0.15 * subject_.height, 0),
                    .speed = 2.6 * subject_.height,
                    .radius = 1.5 * subject_.bounds.size().length()});
    }
    blast({.position = subject_.hit,
           .speed = 2.4 * subject_.height,
           .radius = 1.2 * subject_.bounds.size().length(),
           .falloff = 2.5,
           .direction = tidy(subject_.way + Vec3(0, 0.25, 0), {.height = 1}),
           .cone = pi,
           .only = subject_.has_glass ? std::optional(MadeOf::glass) : std::nullopt});
  }

 private:
  [[nodiscard]] bool is_flat() const {
    return subject_.has_glass || subject_.depth < 0.35 * subject_.breadth;
  }
  [[nodiscard]] double seconds(double usual) const { return tidy(usual * subject_.pace); }

  /// Sets gravity so that a piece falls the model's height in that time.
  void fall_in(double time) {
    job_.motion.physics.gravity_scale =
        tidy(2 * subject_.height / std::pow(time * subject_.pace, 2) / earth_gravity);
    job_.motion.physics.angular_damping = 0.4;
    job_.ending.debris = sim::Debris::settle;
    job_.ending.duration = seconds(0.8);
  }

  sim::StrengthScales& bear(double weights, std::optional<double> until) {
    auto& structure = job_.motion.force<sim::StructureSettings>();
    structure.is_on = true;
    structure.strength.weights = weights;
    if (until) structure.until = seconds(*until);
    return structure.strength;
  }

  void hit_at(double radius, double contrast) {
    job_.pieces.pattern.at = tidy(subject_.hit, subject_);
    job_.pieces.pattern.scatter.impact_radius = tidy(radius);
    job_.pieces.pattern.scatter.contrast = contrast;
  }

  void blast(sim::Blast blast) {
    blast.time = seconds(0.1);
    blast.position = tidy(blast.position, subject_);
    blast.speed = tidy(blast.speed / subject_.pace);
    blast.radius = tidy(blast.radius);
    blast.chaos = 1;
    job_.motion.force<sim::BlastSettings>().blasts = {blast};
  }

  CollapseJob& job_;
  const Subject& subject_;
};

CollapseJob with_preset(CollapseJob job, const Source& source) {
  if (job.pieces.made_of.rules.empty()) job.pieces.made_of.rules.emplace_back();
  job.chips = 200;
  if (job.pieces.count || !(job.pieces.split || sim::looks_cut(source.parts))) {
    job.pieces.count = 200;
    job.pieces.dress.rough = 1;
    job.pieces.repair.hollow = std::nullopt;
  }
  if (job.preset.kind != Preset::crumble) {
    job.motion.force<sim::SweepSettings>().direction = sim::SweepDirection::none;
    job.motion.floor.kind = sim::FloorKind::ground;
  }
  const Subject subject = subject_of(job, source);
  PresetWriter writer(job, subject);
  constexpr std::array writers{&PresetWriter::crumble, &PresetWriter::implode,
                               &PresetWriter::topple,  &PresetWriter::explode,
                               &PresetWriter::breach,  &PresetWriter::shatter};
  (writer.*writers.at(static_cast<size_t>(job.preset.kind.value())))();
  return job;
}

}  // namespace

std::vector<std::string> apply_preset(CollapseJob& job, const Source& source) {
  if (!job.preset.kind && job.preset.toward)
    throw Error(Fault::usage, "--toward aims a preset. Add --preset topple, breach or shatter.");
  if (!job.preset.kind) return {};
  CollapseJob chosen = with_preset(job, source);
  const std::set<std::string> given = job.given;
  const Settings settings = settings_of(job);
  std::vector<std::string> keys;
  for (Value& value : changed_values(settings_of(chosen), settings).items) {
    if (given.contains(value.key)) continue;
    value.where = "--preset";
    apply(settings, value.key, value);
    keys.push_back(value.key);
  }
  return keys;
}

}  // namespace vatbake::bake
