// The equations at the top of solver.cpp, on eight manifolds at once: `prepare` finds m, `part`
// updates λ, and `grip` updates λt. An impulse P changes v by P / mass, and ω by I⁻¹ (r × P).
#include "sim/rigid/solver/contact_batch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/rigid/solver/contact_batch.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

#include "sim/geometry/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace vatbake::sim::HWY_NAMESPACE {

using Tag = hn::CappedTag<float, batch_width>;
using V = hn::Vec<Tag>;
using V3 = Lanes3<V>;
using Triple = std::array<float, 4> Velocity::*;

HWY_INLINE bool any(hn::Mask<Tag> lanes) {
  return !hn::AllFalse(Tag(), lanes);
}

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE V3 gathered(const Velocity* all, const uint32_t* carriers, Triple part) {
  const std::array<float, 4>& own = all[*carriers].*part;
  return {hn::Set(Tag(), own[0]), hn::Set(Tag(), own[1]), hn::Set(Tag(), own[2])};
}

HWY_INLINE void scatter(const V3& v, Velocity* const* to, Triple part) {
  (*to)->*part = {hn::GetLane(v.x), hn::GetLane(v.y), hn::GetLane(v.z)};
}
#else
using Quarter = hn::CappedTag<float, 4>;

HWY_INLINE V row_of(const Velocity* all, const uint32_t* carrier, Triple part) {
  const auto low = hn::Load(Quarter(), (all[carrier[0]].*part).data());
#if HWY_MAX_BYTES > 16
  return hn::Combine(Tag(), hn::Load(Quarter(), (all[carrier[4]].*part).data()), low);
#else
  return low;
#endif
}

HWY_INLINE V3 gathered(const Velocity* all, const uint32_t* carriers, Triple part) {
  const std::array<V, 4> columns =
      transposed(row_of(all, carriers, part), row_of(all, carriers + 1, part),
                 row_of(all, carriers + 2, part), row_of(all, carriers + 3, part));
  return {columns[0], columns[1], columns[2]};
}

HWY_INLINE void scatter(const V3& v, Velocity* const* to, Triple part) {
  const std::array<V, 4> rows = transposed(v.x, v.y, v.z, hn::Zero(Tag()));
  for (size_t i = 0; i < 4; ++i) {
#if HWY_MAX_BYTES > 16
    hn::Store(hn::LowerHalf(Quarter(), rows[i]), Quarter(), (to[i]->*part).data());
    hn::Store(hn::UpperHalf(Quarter(), rows[i]), Quarter(), (to[i + 4]->*part).data());
#else
    hn::Store(rows[i], Quarter(), (to[i]->*part).data());
#endif
  }
}
#endif

/// As many of a batch's lanes as one vector holds. Work that would change no lane is passed over.
struct Slice {
  ContactBatch& batch;
  size_t first;
  V least_change;
  std::array<V3, 2> linear;
  std::array<V3, 2> angular;
  bool has_applied = false;
  bool has_changed = false;

  [[nodiscard]] HWY_INLINE V load(const Wide& w) const { return hn::Load(Tag(), w.data() + first); }
  [[nodiscard]] HWY_INLINE V3 load(const WideVector& w) const {
    return {load(w[0]), load(w[1]), load(w[2])};
  }
  HWY_INLINE void store(V v, Wide& w) const { hn::Store(v, Tag(), w.data() + first); }
  HWY_INLINE void store(const V3& v, WideVector& w) const {
    store(v.x, w[0]);
    store(v.y, w[1]);
    store(v.z, w[2]);
  }

  [[nodiscard]] HWY_INLINE V3 spin_from(const V3& t, size_t side) const {
    const auto& m = batch.sides[side].inverse_inertia;
    return {load(m[0]) * t.x + load(m[5]) * t.y + load(m[4]) * t.z,
            load(m[5]) * t.x + load(m[1]) * t.y + load(m[3]) * t.z,
            load(m[4]) * t.x + load(m[3]) * t.y + load(m[2]) * t.z};
  }

  HWY_INLINE void read(const Velocity* velocities, size_t side) {
    linear[side] = gathered(velocities, &batch.sides[side].carrier[first], &Velocity::linear);
    angular[side] = gathered(velocities, &batch.sides[side].carrier[first], &Velocity::angular);
  }

  HWY_INLINE void write(Velocity* velocities, size_t side) const {
    Velocity unused;  // for a body that cannot move, as other threads are reading its own
    std::array<Velocity*, batch_width> to;
    const ContactBatch::Side& own = batch.sides[side];
    for (size_t i = 0; i < hn::Lanes(Tag()); ++i)
      to[i] = own.inverse_mass[first + i] == 0 ? &unused : &velocities[own.carrier[first + i]];
    scatter(linear[side], to.data(), &Velocity::linear);
    scatter(angular[side], to.data(), &Velocity::angular);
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
    has_applied = true;
  }

  /// The speed that a unit impulse along one axis gives along another, by turning the bodies.
  [[nodiscard]] HWY_INLINE V turning(const ContactBatch::Point& point, const V3& from,
                                     const V3& to) const {
    return dot(cross(load(point.arms[0]), to), spin_from(cross(load(point.arms[0]), from), 0)) +
           dot(cross(load(point.arms[1]), to), spin_from(cross(load(point.arms[1]), from), 1));
  }

  HWY_INLINE void prepare(ContactBatch::Point& point, const V3& along, const V3& across) {
    const V3 normal = load(batch.normal);
    const V lightness = load(batch.sides[0].inverse_mass) + load(batch.sides[1].inverse_mass);
    const V one = hn::Set(Tag(), 1);
    const V half = hn::Set(Tag(), 0.5F);
    const V a = turning(point, along, along);
    const V b = turning(point, across, across);
    const V c = turning(point, along, across);
    const V easiest = (a + b) * half + hn::Sqrt((a - b) * (a - b) * half * half + c * c);
    // On the way in, `mass` is 1 for the points that there are.
    const auto is_point = hn::And(load(point.mass) > hn::Zero(Tag()), lightness > hn::Zero(Tag()));
    store(hn::IfThenElseZero(is_point, one / (lightness + turning(point, normal, normal))),
          point.mass);
    store(hn::IfThenElseZero(is_point, one / (lightness + easiest)), point.sliding_mass);
    const V3 friction = load(point.friction) - normal * dot(normal, load(point.friction));
    store(friction, point.friction);
    apply(point, normal * load(point.impulse) + friction);
  }

  HWY_INLINE void prepare() {
    const V3 normal = load(batch.normal);
    const V zero = hn::Zero(Tag());
    const auto is_upright = hn::Abs(normal.y) > hn::Set(Tag(), 0.7F);
    const V3 side = cross(normal, {hn::IfThenElseZero(is_upright, hn::Set(Tag(), 1)),
                                   hn::IfThenZeroElse(is_upright, hn::Set(Tag(), 1)), zero});
    const V3 along =
        side * (hn::Set(Tag(), 1) / hn::Sqrt(hn::Max(dot(side, side), hn::Set(Tag(), 0.1F))));
    for (size_t i = 0; i < batch.count; ++i) prepare(batch.points[i], along, cross(normal, along));
  }

  /// `spare` is how much the manifold's impulses may still grow by.
  HWY_INLINE void part(const ContactBatch::Point& point, const Wide& speed, Wide& impulse,
                       V& spare) {
    const V3 normal = load(batch.normal);
    const V before = load(impulse);
    const V wanted = (load(speed) - dot(velocity_at(point), normal)) * load(point.mass);
    const V change = hn::Max(hn::Min(wanted, spare), hn::Neg(before));
    if (!any(change != hn::Zero(Tag()))) return;
    has_changed = has_changed || any(hn::Abs(change) > least_change * load(point.mass));
    spare -= change;
    store(before + change, impulse);
    apply(point, normal * change);
  }

  HWY_INLINE void grip(ContactBatch::Point& point) {
    const V most = load(batch.grip) * load(point.impulse);
    const V3 before = load(point.friction);
    if (!any(most + dot(before, before) > hn::Zero(Tag()))) return;
    const V3 normal = load(batch.normal);
    const V3 velocity = velocity_at(point);
    const V3 wanted =
        before - (velocity - normal * dot(normal, velocity)) * load(point.sliding_mass);
    const V size = hn::Sqrt(dot(wanted, wanted));
    const V3 after = wanted * hn::IfThenElse(size > most, most / size, hn::Set(Tag(), 1));
    const V least = least_change * load(point.sliding_mass);
    has_changed = has_changed || any(dot(after - before, after - before) > least * least);
    store(after, point.friction);
    apply(point, after - before);
  }

  HWY_INLINE void solve() {
    V spare = load(batch.strength);
    for (size_t i = 0; i < batch.count; ++i) spare -= load(batch.points[i].impulse);
    for (size_t i = 0; i < batch.count; ++i)
      part(batch.points[i], batch.points[i].speed, batch.points[i].impulse, spare);
    for (size_t i = 0; i < batch.count; ++i) grip(batch.points[i]);
  }

  HWY_INLINE void push() {
    V spare = load(batch.strength);
    for (size_t i = 0; i < batch.count; ++i)
      part(batch.points[i], batch.points[i].push_speed, batch.points[i].push, spare);
  }
};

template <SolverPass Kind>
HWY_NOINLINE bool run_kind(std::span<ContactBatch> batches, Velocity* velocities,
                           float least_change) {
  bool has_changed = false;
  for (ContactBatch& batch : batches) {
    if (Kind == SolverPass::push && !batch.overlaps) continue;
    for (size_t first = 0; first < batch_width; first += hn::Lanes(Tag())) {
      Slice slice{batch, first, hn::Set(Tag(), least_change)};
      slice.read(velocities, 0);
      slice.read(velocities, 1);
      if constexpr (Kind == SolverPass::prepare) slice.prepare();
      if constexpr (Kind == SolverPass::solve) slice.solve();
      if constexpr (Kind == SolverPass::push) slice.push();
      has_changed = has_changed || slice.has_changed;
      if (!slice.has_applied) continue;
      slice.write(velocities, 0);
      slice.write(velocities, 1);
    }
  }
  return has_changed;
}

bool run_lanes(SolverPass pass, std::span<ContactBatch> batches, Velocity* velocities,
               float least_change) {
  if (pass == SolverPass::prepare)
    return run_kind<SolverPass::prepare>(batches, velocities, least_change);
  if (pass == SolverPass::solve)
    return run_kind<SolverPass::solve>(batches, velocities, least_change);
  return run_kind<SolverPass::push>(batches, velocities, least_change);
}

}  // namespace vatbake::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vatbake::sim {

HWY_EXPORT(run_lanes);

bool run_pass(SolverPass pass, std::span<ContactBatch> batches, Velocity* velocities,
              float least_change) {
  return HWY_DYNAMIC_DISPATCH(run_lanes)(pass, batches, velocities, least_change);
}

}  // namespace vatbake::sim
#endif
