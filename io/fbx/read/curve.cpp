// Keys share their attributes in runs. Each run has a word of flags and four floats: the slope out
// of the key, the slope into the next, both handles' lengths, and velocities, which no tool uses.
// An automatic or TCB key stores settings in place of slopes, and its slopes must be worked out.
#include "io/fbx/read/curve.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "io/import/import.h"
#include "sim/core/assert.h"

namespace vatbake::io::fbx {
namespace {

namespace flag {
constexpr int64_t constant = 0x2;
constexpr int64_t cubic = 0x8;
constexpr int64_t constant_next = 0x100;
constexpr int64_t tcb = 0x200;
constexpr int64_t user = 0x400;
constexpr int64_t flat_beside_equal = 0x1000;
constexpr int64_t time_independent = 0x2000;
constexpr int64_t no_overshoot = 0x4000;
constexpr int64_t weighted_out = 0x1000000;
constexpr int64_t weighted_next_in = 0x2000000;
}  // namespace flag

constexpr double same_time = 1e-6;  // s; a step must not be missed by rounding

using Key = Curve::Key;
using Span = Curve::Span;

struct KeyAttributes {
  int64_t flags = 0;
  std::array<float, 4> data{};
};

std::vector<KeyAttributes> attributes_of(const Record& record, size_t keys) {
  const std::vector<int64_t> flags = record["KeyAttrFlags"].integers();
  const std::vector<int64_t> runs = record["KeyAttrRefCount"].integers();
  // Not through doubles, as the third float is really two integers.
  const std::vector<Value>& stored = record["KeyAttrDataFloat"].values;
  const auto* data = stored.empty() ? nullptr : std::get_if<std::vector<float>>(stored.data());
  std::vector<KeyAttributes> all;
  for (size_t run = 0; run < std::min(flags.size(), runs.size()); ++run) {
    KeyAttributes each{flags[run]};
    if (data != nullptr && data->size() >= 4 * run + 4)
      std::copy_n(&(*data)[4 * run], 4, each.data.begin());
    all.insert(all.end(), std::min(static_cast<size_t>(runs[run]), keys - all.size()), each);
  }
  all.resize(keys, all.empty() ? KeyAttributes() : all.back());
  return all;
}

Span span_of(int64_t flags) {
  if ((flags & flag::constant) != 0)
    return (flags & flag::constant_next) != 0 ? Span::hold_next : Span::hold;
  return (flags & flag::cubic) != 0 ? Span::bezier : Span::line;
}

double chord(const Key& from, const Key& to) {
  return to.time > from.time ? (to.value - from.value) / (to.time - from.time) : 0;
}

/// At an end of the curve, `previous` or `next` is the key itself. `bias` is from -1 to 1.
double automatic_slope(const Key& previous, const Key& key, const Key& next, int64_t flags,
                       double bias) {
  const bool is_end = previous.time == key.time || next.time == key.time;
  const bool is_beside_equal = (&previous != &key && previous.value == key.value) ||
                               (&next != &key && next.value == key.value);
  if ((flags & flag::flat_beside_equal) != 0 && is_beside_equal) return 0;
  const double in = chord(previous, key);
  const double out = chord(key, next);
  double slope = chord(previous, next);
  if ((flags & flag::time_independent) == 0 && !is_end) {
    const double share = (key.time - previous.time) / (next.time - previous.time);
    slope = mix((slope + mix(in, out, share)) / 2, bias > 0 ? out : in, std::abs(bias));
  }
  if ((flags & flag::no_overshoot) == 0) return slope;
  if (in * out <= 0) return 0;
  return std::copysign(
      std::min({std::abs(slope), std::abs(in) / key.in.reach, std::abs(out) / key.out.reach}), in);
}

/// Kochanek and Bartels' slopes, from tension, continuity and bias.
void set_tcb_slopes(const Key& previous, Key& key, const Key& next,
                    const std::array<float, 4>& data) {
  const bool is_end = &previous == &key || &next == &key;
  const double span = (next.time - previous.time) / (is_end ? 1 : 2);
  if (!(span > 0)) return;
  const double tension = data[0];
  const double continuity = is_end ? 0 : data[1];
  const double bias = data[2];
  const double scale = (1 - tension) / span / (is_end ? 1 : 2);
  const double in = (key.value - previous.value) * (1 + bias) * scale;
  const double out = (next.value - key.value) * (1 - bias) * scale;
  key.in.slope = in * (1 - continuity) + out * (1 + continuity);
  key.out.slope = in * (1 + continuity) + out * (1 - continuity);
}

void set_reaches(Key& key, Key& next, const KeyAttributes& attributes) {
  const auto packed = std::bit_cast<uint32_t>(attributes.data[2]);
  const auto reach = [](uint32_t bits) { return std::clamp(bits / 9999.0, 1e-4, 1.0); };
  if ((attributes.flags & flag::weighted_out) != 0) key.out.reach = reach(packed & 0xffff);
  if ((attributes.flags & flag::weighted_next_in) != 0) next.in.reach = reach(packed >> 16);
}

void set_handles(std::vector<Key>& keys, std::span<const KeyAttributes> attributes) {
  for (size_t i = 0; i < keys.size(); ++i) {
    Key& key = keys[i];
    const Key& previous = keys[i - (i > 0 ? 1 : 0)];
    Key& next = keys[std::min(i + 1, keys.size() - 1)];
    const auto& [flags, data] = attributes[i];
    const bool is_last = &next == &key;
    key.span = span_of(flags);
    if (!is_last) set_reaches(key, next, attributes[i]);
    if (key.span != Span::bezier) {
      key.out.slope = key.span == Span::line ? chord(is_last ? previous : key, next) : 0;
      if (!is_last) next.in.slope = key.out.slope;
      continue;
    }
    if ((flags & flag::tcb) != 0) {
      set_tcb_slopes(previous, key, next, data);
    } else if ((flags & flag::user) != 0) {
      key.out.slope = data[0];
    } else {
      key.in.slope = key.out.slope =
          automatic_slope(previous, key, next, flags, std::clamp(data[0] / 100.0, -1.0, 1.0));
    }
    if (!is_last) next.in.slope = data[1];
  }
}

Extrapolation extrapolation_of(const Record& record) {
  const std::string_view letter = record["Type"].text();
  const double repeats = record["Repetition"].number(0, -1);
  return {letter.empty() ? static_cast<char>(record["Type"].integer(0, 'C')) : letter[0],
          repeats >= 0 ? repeats : Extrapolation().repeats};
}

double bezier(double a, double b, double c, double d, double t) {
  const double s = 1 - t;
  return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

double bezier_between(const Key& from, const Key& to, double share) {
  double t = share;
  if (from.out.reach != Curve::Handle().reach || to.in.reach != Curve::Handle().reach) {
    // Weighted handles bend time too. It still only rises, so halving finds the place.
    t = 0.5;
    for (int halvings = 2; halvings < 32; ++halvings) {
      const bool is_early = bezier(0, from.out.reach, 1 - to.in.reach, 1, t) < share;
      t += std::ldexp(is_early ? 1 : -1, -halvings);
    }
  }
  const double span = to.time - from.time;
  return bezier(from.value, from.value + from.out.slope * from.out.reach * span,
                to.value - to.in.slope * to.in.reach * span, to.value, t);
}

double between_keys(const std::vector<Key>& keys, double time) {
  const auto next = std::ranges::upper_bound(keys, time + same_time, {}, &Key::time);
  if (next == keys.begin()) return next->value;
  const Key& key = next[-1];
  if (next == keys.end() || time < key.time + same_time || key.span == Span::hold) return key.value;
  if (key.span == Span::hold_next) return next->value;
  const double share = (time - key.time) / (next->time - key.time);
  return key.span == Span::line ? mix(key.value, next->value, share)
                                : bezier_between(key, *next, share);
}

}  // namespace

double Curve::at(double time) const {
  VATBAKE_ASSERT(!keys.empty());
  const bool is_before = time < keys[0].time - same_time;
  if (!is_before && time <= keys.back().time + same_time) return between_keys(keys, time);
  const auto& [kind, repeats] = is_before ? before : after;
  const Key& near = is_before ? keys[0] : keys.back();
  const Key& far = is_before ? keys.back() : keys[0];
  if (kind == 'K') return near.value + near.out.slope * (time - near.time);
  const double length = near.time - far.time;
  if ((kind != 'R' && kind != 'A' && kind != 'M') || length == 0 || repeats == 0) return near.value;
  const double cycles = std::min((time - near.time) / length, repeats);
  const double done = std::min(std::floor(cycles + same_time), repeats - 1);
  const bool runs_back = kind == 'M' && std::fmod(done, 2) == 0;
  const double share = runs_back ? 1 - (cycles - done) : cycles - done;
  return between_keys(keys, far.time + share * length) +
         (kind == 'A' ? (done + 1) * (near.value - far.value) : 0);
}

Curve read_curve(const Record& record, double tick_rate) {
  const std::vector<double> ticks = record["KeyTime"].numbers();
  const std::vector<double> values = record["KeyValueFloat"].numbers();
  const auto is_time = [](double tick) { return std::abs(tick) < 1e19; };
  if (ticks.size() != values.size() || !std::ranges::all_of(ticks, is_time) ||
      !std::ranges::is_sorted(ticks))
    throw damaged("a curve's keys are incomplete or out of order");
  Curve curve{.before = extrapolation_of(record["Pre-Extrapolation"]),
              .after = extrapolation_of(record["Post-Extrapolation"])};
  for (size_t i = 0; i < ticks.size(); ++i) curve.keys.push_back({ticks[i] / tick_rate, values[i]});
  set_handles(curve.keys, attributes_of(record, ticks.size()));
  for (size_t i = 0; i < ticks.size(); ++i) {
    const Key& key = curve.keys[i];
    const bool changes = i + 1 < ticks.size() && values[i + 1] != values[i];
    curve.varies = curve.varies || changes || key.out.slope != 0 || key.in.slope != 0;
    curve.jumps =
        curve.jumps || (changes && (key.span == Span::hold || key.span == Span::hold_next));
  }
  return curve;
}

}  // namespace vatbake::io::fbx
