#include "sim/scene/clip.h"

#include "sim/core/assert.h"

namespace vatbake {
namespace {

constexpr double float_slack = 2e-7;  // of a time; a step must not be missed by a float's rounding

struct Between {
  size_t key = 0;
  double share = 0;  // of the next
};

Between locate(const Track& track, double time) {
  const std::vector<float>& times = track.times;
  const double late = track.interpolation == Interpolation::step ? time * (1 + float_slack) : time;
  if (late >= times.back()) return {times.size() - 1};
  if (late <= times[0]) return {0};
  // Baked keys are evenly spaced, so a guess is nearly always right.
  auto key = static_cast<size_t>((late - times[0]) / (times.back() - times[0]) *
                                 static_cast<double>(times.size() - 1));
  if (key + 1 >= times.size() || late < times[key] || late >= times[key + 1])
    key =
        static_cast<size_t>(std::upper_bound(times.begin(), times.end(), late) - times.begin()) - 1;
  if (track.interpolation == Interpolation::step) return {key};
  return {key, (time - times[key]) / (times[key + 1] - times[key])};
}

double component(const Track& track, size_t width, const Between& at, size_t index) {
  const double t = at.share;
  if (track.interpolation != Interpolation::cubic) {
    const float* value = &track.values[at.key * width + index];
    return t == 0 ? *value : mix<double>(*value, value[width], t);
  }
  const float* value = &track.values[(3 * at.key + 1) * width + index];
  if (t == 0) return *value;
  const double span = track.times[at.key + 1] - track.times[at.key];
  return mix<double>(*value, value[3 * width], t * t * (3 - 2 * t)) +
         span * t * (1 - t) * ((1 - t) * value[width] - t * value[2 * width]);
}

Vec3 vector_at(const Track& track, size_t width, const Between& at) {
  return {component(track, width, at, 0), component(track, width, at, 1),
          component(track, width, at, 2)};
}

Quat turn_at(const Track& track, const Between& at) {
  if (track.interpolation == Interpolation::cubic)
    return Quat(component(track, 4, at, 3), vector_at(track, 4, at)).normalized();
  const float* q = &track.values[4 * at.key];
  const Quat first(q[3], q[0], q[1], q[2]);
  const Quat turn = at.share == 0 ? first : slerp(first, {q[7], q[4], q[5], q[6]}, at.share);
  return renormalized(turn);
}

double distance(const Transform& a, const Transform& b) {
  return (a.move - b.move).length() + angle_between(a.turn, b.turn) + (a.scale - b.scale).length();
}

}  // namespace

double duration_of(const Clip& clip) {
  double duration = 0;
  for (const Track& track : clip.tracks) duration = std::max<double>(duration, track.times.back());
  return duration;
}

bool is_constant(const Track& track) {
  const auto& values = track.values;
  if (track.interpolation == Interpolation::cubic) return track.times.size() == 1;
  return std::equal(values.begin() + static_cast<std::ptrdiff_t>(track.width()), values.end(),
                    values.begin());
}

std::optional<double> key_rate(const Clip& clip) {
  const Track* densest = nullptr;
  for (const Track& track : clip.tracks) {
    if (track.times.size() > (densest == nullptr ? 2 : densest->times.size())) densest = &track;
  }
  if (densest == nullptr) return std::nullopt;
  std::vector<double> gaps;
  for (size_t i = 1; i < densest->times.size(); ++i)
    gaps.push_back(densest->times[i] - densest->times[i - 1]);
  const double rate = 1 / median(gaps);
  const bool is_usual = rate > 9.9 && rate < 241 && std::abs(rate - std::round(rate)) < 2e-3 * rate;
  const auto is_whole = [&](double gap) {
    return std::abs(gap * rate - std::round(gap * rate)) < 0.02;
  };
  return is_usual && std::ranges::all_of(gaps, is_whole) ? std::optional(std::round(rate))
                                                         : std::nullopt;
}

void sample(const Track& track, double time, Transform& transform) {
  const Between at = locate(track, time);
  if (track.property == Property::move) transform.move = vector_at(track, 3, at);
  if (track.property == Property::turn) transform.turn = turn_at(track, at);
  if (track.property == Property::scale) transform.scale = vector_at(track, 3, at);
}

void sample(const Clip& clip, double time, Pose& pose) {
  for (const Track& track : clip.tracks) sample(track, time, pose[track.node]);
}

std::vector<double> morph_weights(const Track& track, double time) {
  std::vector<double> weights(track.width());
  for (size_t i = 0; i < weights.size(); ++i)
    weights[i] = component(track, weights.size(), locate(track, time), i);
  return weights;
}

void add_key(Track& track, double time, const Transform& transform) {
  std::vector<float>& values = track.values;
  track.times.push_back(static_cast<float>(time));
  if (track.property != Property::turn) {
    const Vec3f v(track.property == Property::move ? transform.move : transform.scale);
    values.insert(values.end(), {v.x, v.y, v.z});
    return;
  }
  Imath::Quatf q(transform.turn.normalized());
  if (const auto end = values.end();
      !values.empty() && (q ^ Imath::Quatf(end[-1], end[-4], end[-3], end[-2])) < 0)
    q = -q;
  values.insert(values.end(), {q.v.x, q.v.y, q.v.z, q.r});
}

void reparent(Track& track, const Transform& parent) {
  if (track.property == Property::morph) return;
  const size_t width = track.width();
  for (size_t at = 0; at < track.values.size(); at += width) {
    float* value = &track.values[at];
    const Vec3 old(value[0], value[1], value[2]);
    const bool is_slope = track.interpolation == Interpolation::cubic && at / width % 3 != 1;
    Vec3 now = old * parent.scale;
    if (track.property == Property::move) now = parent(old) - (is_slope ? parent.move : Vec3(0));
    if (track.property == Property::turn) {
      const Quat turn = parent.turn * mirrored({value[3], old}, parent.scale);
      now = turn.v;
      value[3] = static_cast<float>(turn.r);
    }
    for (int axis = 0; axis < 3; ++axis) value[axis] = static_cast<float>(now[axis]);
  }
}

Track reduced(const Track& track, double tolerance) {
  VATBAKE_ASSERT(!track.times.empty() && tolerance >= 0);
  const std::vector<float>& times = track.times;
  std::vector<Transform> keys(times.size());
  for (size_t i = 0; i < keys.size(); ++i) sample(track, times[i], keys[i]);
  Track kept{track.node, track.property};
  add_key(kept, times[0], keys[0]);
  // Douglas and Peucker's method: a span that strays too far is split where it strays most.
  std::vector<size_t> ends{keys.size() - 1};
  for (size_t from = 0; from < keys.size() - 1;) {
    const size_t to = ends.back();
    std::pair worst(tolerance, to);
    for (size_t i = from + 1; i < to; ++i) {
      const double share = (times[i] - times[from]) / (times[to] - times[from]);
      worst = std::max(worst, {distance(keys[i], mix(keys[from], keys[to], share)), i});
    }
    if (worst.second == to) {
      add_key(kept, times[to], keys[to]);
      from = to;
      ends.pop_back();
    } else {
      ends.push_back(worst.second);
    }
  }
  return kept;
}

std::vector<double> frame_times(double duration, double fps) {
  std::vector<double> times;
  for (int frame = 0; frame < duration * fps - 0.01; ++frame) times.push_back(frame / fps);
  times.push_back(duration);
  return times;
}

}  // namespace vatbake
