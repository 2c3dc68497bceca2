// The equations at the top of solver.cpp, on eight manifolds at once: `prepare` finds m, `part`
// updates λ, and `grip` updates λt. An impulse P changes v by P / mass, and ω by I⁻¹ (r × P).
#include "sim/rigid/solver/contact_batch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/rigid/solver/contact_batch.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vatbake::sim::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, batch_width>;
using V = hn::Vec<Tag>;

struct V3 {
  V x, y, z;
};

HWY_INLINE V3 operator+(const V3& a, const V3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE V3 operator-(const V3& a, const V3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE V3 operator*(const V3& a, V b) {
  return {a.x * b, a.y * b, a.z * b};
}
HWY_INLINE V dot(const V3& a, const V3& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE V3 cross(const V3& a, const V3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// As many of a batch's lanes as one vector holds.
struct Slice {
  ContactBatch& batch;
  size_t first;
  std::array<V3, 2> linear;
  std::array<V3, 2> angular;

  [[nodiscard]] HWY_INLINE V load(const Wide& w) const {
    return hn::LoadU(Tag(), w.data() + first);
  }
  [[nodiscard]] HWY_INLINE V3 load(const WideVector& w) const {
    return {load(w[0]), load(w[1]), load(w[2])};
  }
  HWY_INLINE void store(V v, Wide& w) const { hn::StoreU(v, Tag(), w.data() + first); }

  [[nodiscard]] HWY_INLINE V3 spin_from(const V3& t, size_t side) const {
    const auto& m = batch.sides[side].inverse_inertia;
    return {load(m[0]) * t.x + load(m[5]) * t.y + load(m[4]) * t.z,
            load(m[5]) * t.x + load(m[1]) * t.y + load(m[3]) * t.z,
            load(m[4]) * t.x + load(m[3]) * t.y + load(m[2]) * t.z};
  }

  HWY_INLINE void gather(const Velocity* velocities, size_t side) {
    const auto slots = hn::LoadU(hn::RebindToSigned<Tag>(),
                                 reinterpret_cast<const int32_t*>(&batch.sides[side].slot[first]));
    const auto twice = slots + slots;
    const auto at = twice + twice + twice;
    const float* all = velocities->data();
    linear[side] = {hn::GatherIndex(Tag(), all, at), hn::GatherIndex(Tag(), all + 1, at),
                    hn::GatherIndex(Tag(), all + 2, at)};
    angular[side] = {hn::GatherIndex(Tag(), all + 3, at), hn::GatherIndex(Tag(), all + 4, at),
                     hn::GatherIndex(Tag(), all + 5, at)};
  }

  HWY_INLINE void scatter(Velocity* velocities, size_t side) const {
    std::array<Wide, 6> parts;
    store(linear[side].x, parts[0]);
    store(linear[side].y, parts[1]);
    store(linear[side].z, parts[2]);
    store(angular[side].x, parts[3]);
    store(angular[side].y, parts[4]);
    store(angular[side].z, parts[5]);
    for (size_t lane = first; lane < first + hn::Lanes(Tag()); ++lane) {
      if (batch.sides[side].inverse_mass[lane] == 0) continue;  // other threads are reading it
      velocities[batch.sides[side].slot[lane]] = {parts[0][lane], parts[1][lane], parts[2][lane],
                                                  parts[3][lane], parts[4][lane], parts[5][lane]};
    }
  }

  [[nodiscard]] HWY_INLINE V3 velocity_at(const ContactBatch::Point& point) const {
    return linear[0] + cross(angular[0], load(point.arms[0])) - linear[1] -
           cross(angular[1], load(point.arms[1]));
  }

  HWY_INLINE void apply(const ContactBatch::Point& point, const V3& impulse) {
    linear[0] = linear[0] + impulse * load(batch.sides[0].inverse_mass);
    linear[1] = linear[1] - impulse * load(batch.sides[1].inverse_mass);
    angular[0] = angular[0] + spin_from(cross(load(point.arms[0]), impulse), 0);
    angular[1] = angular[1] - spin_from(cross(load(point.arms[1]), impulse), 1);
  }

  HWY_INLINE void prepare(ContactBatch::Point& point) {
    const V3 normal = load(point.normal);
    const std::array<V3, 3> axes{normal, load(point.tangent), cross(normal, load(point.tangent))};
    for (size_t i = 0; i < 3; ++i) {
      const V3 a = cross(load(point.arms[0]), axes[i]);
      const V3 b = cross(load(point.arms[1]), axes[i]);
      const V lightness = load(batch.sides[0].inverse_mass) + load(batch.sides[1].inverse_mass) +
                          dot(a, spin_from(a, 0)) + dot(b, spin_from(b, 1));
      store(hn::IfThenElseZero(lightness > hn::Zero(Tag()), hn::Set(Tag(), 1) / lightness),
            point.masses[i]);
    }
    apply(point, axes[0] * load(point.impulses[0]) + axes[1] * load(point.impulses[1]) +
                     axes[2] * load(point.impulses[2]));
  }

  HWY_INLINE void part(const ContactBatch::Point& point, const Wide& speed, Wide& impulse) {
    const V3 normal = load(point.normal);
    const V before = load(impulse);
    const V after =
        hn::Max(before + (load(speed) - dot(velocity_at(point), normal)) * load(point.masses[0]),
                hn::Zero(Tag()));
    store(after, impulse);
    apply(point, normal * (after - before));
  }

  HWY_INLINE void grip(ContactBatch::Point& point, size_t axis, const V3& along) {
    const V most = load(batch.friction) * load(point.impulses[0]);
    const V before = load(point.impulses[axis]);
    const V after = hn::Min(
        hn::Max(before - dot(velocity_at(point), along) * load(point.masses[axis]), hn::Neg(most)),
        most);
    store(after, point.impulses[axis]);
    apply(point, along * (after - before));
  }
};

void run_lanes(Pass pass, ContactBatch& batch, Velocity* velocities) {
  for (size_t first = 0; first < batch_width; first += hn::Lanes(Tag())) {
    Slice slice{batch, first};
    slice.gather(velocities, 0);
    slice.gather(velocities, 1);
    for (size_t i = 0; i < batch.count; ++i) {
      ContactBatch::Point& point = batch.points[i];
      if (pass == Pass::prepare) slice.prepare(point);
      if (pass == Pass::solve) slice.part(point, point.speed, point.impulses[0]);
      if (pass == Pass::push) slice.part(point, point.push_speed, point.push);
    }
    for (size_t i = 0; i < batch.count && pass == Pass::solve; ++i) {
      ContactBatch::Point& point = batch.points[i];
      slice.grip(point, 1, slice.load(point.tangent));
      slice.grip(point, 2, cross(slice.load(point.normal), slice.load(point.tangent)));
    }
    slice.scatter(velocities, 0);
    slice.scatter(velocities, 1);
  }
}

}  // namespace vatbake::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vatbake::sim {

HWY_EXPORT(run_lanes);

void run_pass(Pass pass, ContactBatch& batch, Velocity* velocities) {
  HWY_DYNAMIC_DISPATCH(run_lanes)(pass, batch, velocities);
}

}  // namespace vatbake::sim
#endif
