#include "sim/rigid/solver/zone.h"

#include <bit>
#include <cstring>

#include "sim/rigid/collision/prefetch.h"
#include "sim/rigid/collision/tolerances.h"

namespace vatbake::sim {
namespace {

constexpr size_t color_count = 64;  // and one more, whose manifolds get a batch each
constexpr size_t kinds = 2 * most_contacts;
constexpr float carried_over =
    0.97F;                          // of the last step's impulses; piles creep by what is left out
constexpr float pushed_out = 0.4F;  // of an overlap, in one step

void put(WideVector& wide, size_t lane, const btVector3& v) {
  wide[0][lane] = v.x();
  wide[1][lane] = v.y();
  wide[2][lane] = v.z();
}

float gap_allowed(float gap, const Manifold& manifold) {
  if (gap + manifold.play >= 0) return gap + manifold.play;
  return std::min(gap + std::max(manifold.allowance, manifold.play), 0.0F);
}

float grip_of(const Touch& touch, const BodyView& a, const BodyView& b) {
  if (touch.manifold->play > 0) return 0;
  return touch.bodies[1] == ground_index ? b.friction : std::sqrt(a.friction * b.friction);
}

void load_lane(const Touch& touch, size_t lane, const StepInput& input, ContactBatch& batch) {
  const BodyView& a = input.views[touch.bodies[0]];
  const BodyView& b = input.views[touch.bodies[1]];
  const Manifold& manifold = *touch.manifold;
  std::array<btVector3, 2> centers;
  for (size_t side = 0; side < 2; ++side) {
    const Inertia& inertia = input.inertias[touch.carriers[side]];
    centers[side] = inertia.center;
    batch.sides[side].carrier[lane] = touch.carriers[side];
    batch.sides[side].inverse_mass[lane] = inertia.inverse_mass;
    for (size_t i = 0; i < 6; ++i) batch.sides[side].inverse_inertia[i][lane] = inertia.inverse[i];
  }
  const btVector3 normal = b.transform.getBasis() * manifold.normal;
  const float bounce = std::max(a.bounce, b.bounce);
  const float rate = 1 / input.seconds;
  put(batch.normal, lane, normal);
  batch.grip[lane] = grip_of(touch, a, b);
  batch.strength[lane] = std::min(a.strength, b.strength);
  for (size_t i = 0; i < manifold.count; ++i) {
    const Manifold::Point& source = manifold.points[i];
    ContactBatch::Point& point = batch.points[i];
    const btVector3 on_a = a.transform * source.on_a;
    const btVector3 on_b = b.transform * source.on_b;
    put(point.arms[0], lane, on_a - centers[0]);
    put(point.arms[1], lane, on_b - centers[1]);
    put(point.friction, lane, source.friction * carried_over);
    point.impulse[lane] = source.impulse * carried_over;
    point.mass[lane] = 1;
    const float gap = gap_allowed(normal.dot(on_a - on_b), manifold) + tolerance::slop;
    point.speed[lane] = -std::max(gap, 0.0F) * rate;
    point.push_speed[lane] = -gap * (gap < 0 ? pushed_out : 1) * rate;
    batch.overlaps = batch.overlaps || gap < 0;
    if (bounce == 0) continue;
    const float closing = normal.dot(b.velocity_at(on_b) - a.velocity_at(on_a));
    if (closing > std::max(gap * rate, input.least_bounce)) point.speed[lane] = bounce * closing;
  }
}

HWY_INLINE void prefetch_lane(const Touch* touch, const StepInput& input) {
  if (touch == nullptr) return;
  prefetch(std::span(touch->manifold, 1));
  for (size_t side = 0; side < 2; ++side) {
    prefetch(input.views.subspan(touch->bodies[side], 1));
    prefetch(input.inertias.subspan(touch->carriers[side], 1));
  }
}

}  // namespace

void Zone::fill_lanes(std::span<const Inertia> inertias, std::span<uint64_t> colors) {
  bins_.resize(kinds * (color_count + 1));
  for (auto& bin : bins_) bin.clear();
  uint64_t unused = 0;
  const auto colors_of = [&](uint32_t carrier) -> uint64_t& {
    return inertias[carrier].inverse_mass > 0 ? colors[carrier] : (unused = 0);
  };
  for (const Share& share : touches) {
    for (const Touch* touch : share)
      colors_of(touch->carriers[0]) = colors_of(touch->carriers[1]) = 0;
  }
  const auto add_to_bin = [&](const Touch* touch) {
    uint64_t& a = colors_of(touch->carriers[0]);
    uint64_t& b = colors_of(touch->carriers[1]);
    const auto color = static_cast<size_t>(std::countr_one(a | b));
    const uint64_t bit = color < color_count ? uint64_t{1} << color : 0;
    a |= bit;
    b |= bit;
    // Like goes with like, as a batch takes as long as its hardest lane.
    bins_[kinds * color +
          (touch->is_busy ? most_contacts - touch->count : most_contacts + touch->count - 1)]
        .push_back(touch);
  };
  for (const Share& share : touches) std::ranges::for_each(share, add_to_bin);
  lanes_.clear();
  for (size_t color = 0; color <= color_count; ++color) {
    const size_t width = color < color_count ? batch_width : 1;
    size_t count = 0;
    for (const auto& bin : std::span(bins_).subspan(kinds * color, kinds)) {
      for (const Touch* touch : bin) {
        if (count % width == 0) lanes_.emplace_back();
        lanes_.back()[count++ % width] = touch;
      }
    }
  }
}

void Zone::prepare(const StepInput& input, std::span<uint64_t> colors, Velocity* velocities) {
  lanes_.clear();
  if (std::ranges::all_of(touches, &Share::empty)) return;
  fill_lanes(input.inertias, colors);
  // Zones change size in every step, so one that has shrunk gives its memory back.
  if (lanes_.size() > batches_.size() || 2 * lanes_.size() + 64 < batches_.size())
    batches_ = std::vector<ContactBatch>(lanes_.size() + lanes_.size() / 8);
  for (size_t i = 0; i < lanes_.size(); ++i) {
    ContactBatch& batch = batches_[i];
    uint32_t count = 0;
    for (const Touch* touch : lanes_[i])
      count = std::max<uint32_t>(count, touch == nullptr ? 0 : touch->count);
    std::memset(&batch, 0, offsetof(ContactBatch, points) + count * sizeof(ContactBatch::Point));
    batch.count = count;
    for (size_t lane = 0; lane < batch_width; ++lane) {
      if (i + 2 < lanes_.size()) hwy::Prefetch(lanes_[i + 2][lane]);
      if (i + 1 < lanes_.size()) prefetch_lane(lanes_[i + 1][lane], input);
      if (lanes_[i][lane] != nullptr) load_lane(*lanes_[i][lane], lane, input, batch);
    }
    run_pass(SolverPass::prepare, std::span(&batch, 1), velocities, 0);
  }
}

void Zone::keep_impulses() const {
  for (size_t i = 0; i < lanes_.size(); ++i) {
    for (size_t lane = 0; lane < batch_width && lanes_[i][lane] != nullptr; ++lane) {
      if (const Touch* next = lanes_[std::min(i + 1, lanes_.size() - 1)][lane];
          next != nullptr && next->is_busy)
        prefetch(std::span(next->manifold, 1));
      const Touch& touch = *lanes_[i][lane];
      const std::span points(batches_[i].points.data(), touch.count);
      const bool is_busy =
          std::ranges::any_of(points, [&](const auto& point) { return point.impulse[lane] > 0; });
      if (!is_busy && !touch.is_busy) continue;
      touch.manifold->is_busy = is_busy;
      for (size_t k = 0; k < points.size(); ++k) {
        const WideVector& friction = points[k].friction;
        touch.manifold->points[k].impulse = points[k].impulse[lane];
        touch.manifold->points[k].friction = {friction[0][lane], friction[1][lane],
                                              friction[2][lane]};
      }
    }
  }
}

}  // namespace vatbake::sim
