// A triangle has threads u and v. F = [fu fv] is what one metre of each has become, and Green's
// strain is E = (FᵀF − I) / 2. An impulse F S, with S a symmetric 2×2 matrix, moves corner i by
// w F S b, where w is its inverse mass and b its part in F. That changes E by about sym(M S), with
// M = Σ w b bᵀ. So each constraint is solved on E alone, in turn, by XPBD:
//
//   the two threads, Euu and Evv     S = −E / (M + α),   α = 1 / (stiffness · area · h²)
//   shear, 2 Euv                     likewise
//   the two principal strains        held within their limits, with α = 0
//
// Threads that are pushed together would buckle, so they resist only with the stiffness of shear.
#include "sim/cloth/solver/batches.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/cloth/solver/batches.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

#include "sim/geometry/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace vatbake::sim::HWY_NAMESPACE {
namespace {

using Tag = hn::CappedTag<float, 16>;
using V = hn::Vec<Tag>;
using V3 = Lanes3<V>;
constexpr size_t width = hn::MaxLanes(Tag());

struct Point {
  V3 at;
  V w;
};

HWY_INLINE V all(float value) {
  return hn::Set(Tag(), value);
}

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Point gather(const Vec4f* values, const uint32_t* at) {
  const Vec4f& value = values[*at];
  return {{all(value.x), all(value.y), all(value.z)}, all(value.w)};
}

HWY_INLINE void scatter(const V3& v, V w, Vec4f* values, const uint32_t* at) {
  values[*at] = {hn::GetLane(v.x), hn::GetLane(v.y), hn::GetLane(v.z), hn::GetLane(w)};
}

#else

/// The points of one lane, and of every fourth after it.
template <class D>
HWY_INLINE hn::Vec<D> load_row(D tag, const Vec4f* values, const uint32_t* at) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(tag, &values[*at].x);
  } else {
    const hn::Half<D> half;
    return hn::Combine(tag, load_row(half, values, at + hn::MaxLanes(half)),
                       load_row(half, values, at));
  }
}

template <class D>
HWY_INLINE void store_row(D tag, hn::Vec<D> row, Vec4f* values, const uint32_t* at) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    hn::StoreU(row, tag, &values[*at].x);
  } else {
    const hn::Half<D> half;
    store_row(half, hn::LowerHalf(half, row), values, at);
    store_row(half, hn::UpperHalf(half, row), values, at + hn::MaxLanes(half));
  }
}

HWY_INLINE Point gather(const Vec4f* values, const uint32_t* at) {
  const auto [x, y, z, w] =
      transposed(load_row(Tag(), values, at), load_row(Tag(), values, at + 1),
                 load_row(Tag(), values, at + 2), load_row(Tag(), values, at + 3));
  return {{x, y, z}, w};
}

HWY_INLINE void scatter(const V3& v, V w, Vec4f* values, const uint32_t* at) {
  const std::array<V, 4> rows = transposed(v.x, v.y, v.z, w);
  store_row(Tag(), rows[0], values, at);
  store_row(Tag(), rows[1], values, at + 1);
  store_row(Tag(), rows[2], values, at + 2);
  store_row(Tag(), rows[3], values, at + 3);
}

#endif

/// A symmetric 2×2 matrix.
struct Symmetric {
  V uu, vv, uv;
};

/// As many of a batch's triangles as one vector holds.
struct Triangles {
  const TriangleBatch& batch;
  size_t first;
  std::array<Point, 3> corners;
  V3 fu = along(batch.along_u);
  V3 fv = along(batch.along_v);
  Symmetric strain{(dot(fu, fu) - all(1)) * all(0.5F), (dot(fv, fv) - all(1)) * all(0.5F),
                   dot(fu, fv) * all(0.5F)};
  Symmetric impulse{all(0), all(0), all(0)};
  V caution = all(1);  // the share of the impulse that is applied

  HWY_INLINE Triangles(const TriangleBatch& whole, size_t lane, const Vec4f* moves)
      : batch(whole),
        first(lane),
        corners{gather(moves, &whole.points[0][lane]), gather(moves, &whole.points[1][lane]),
                gather(moves, &whole.points[2][lane])} {}

  [[nodiscard]] HWY_INLINE V load(const LaneValues& lanes) const {
    return hn::Load(Tag(), lanes.data() + first);
  }

  [[nodiscard]] HWY_INLINE V3 side(size_t i) const {
    return {load(batch.sides[i][0]), load(batch.sides[i][1]), load(batch.sides[i][2])};
  }

  /// What one metre of a thread has become.
  [[nodiscard]] HWY_INLINE V3 along(const std::array<LaneValues, 2>& thread) const {
    return (side(0) + (corners[1].at - corners[0].at)) * load(thread[0]) +
           (side(1) + (corners[2].at - corners[0].at)) * load(thread[1]);
  }

  /// The principal strains are this far on each side of their mean.
  [[nodiscard]] HWY_INLINE V strain_radius() const {
    const V skew = (strain.uu - strain.vv) * all(0.5F);
    return hn::Sqrt(skew * skew + strain.uv * strain.uv + all(1e-20F));
  }

  [[nodiscard]] HWY_INLINE V mean_strain() const { return (strain.uu + strain.vv) * all(0.5F); }

  [[nodiscard]] HWY_INLINE Symmetric mobility() const {
    return {load(batch.mobility[0]), load(batch.mobility[1]), load(batch.mobility[2])};
  }

  /// Finds the impulse of the threads and of shear, and leaves the strain as that would.
  HWY_INLINE void relax(const Membrane& membrane) {
    const Symmetric m = mobility();
    // E grows faster than M S says once a triangle is stretched far, and the step would overshoot.
    caution = all(1) / hn::Max(all(1), all(1) + (strain.uu + strain.vv) * all(2));
    const V taut = all(membrane.stretch_compliance) * load(batch.inverse_area);
    const V slack = all(membrane.shear_compliance) * load(batch.inverse_area);
    const V zero = hn::Zero(Tag());
    const V su = hn::Neg(strain.uu) / (m.uu + hn::IfThenElse(strain.uu > zero, taut, slack));
    const V sv = hn::Neg(strain.vv) / (m.vv + hn::IfThenElse(strain.vv > zero, taut, slack));
    const V shear = strain.uv + strain.uv + m.uv * (su + sv);
    const V t = hn::Neg(shear) / (m.uu + m.vv + slack);
    strain = {strain.uu + m.uu * su + m.uv * t, strain.vv + m.vv * sv + m.uv * t,
              (shear + (m.uu + m.vv) * t) * all(0.5F)};
    impulse = {su, sv, t};
  }

  /// Adds the impulse that holds the principal strains within their limits.
  HWY_INLINE void limit(const Membrane& membrane) {
    const Symmetric m = mobility();
    // The two principal directions d have d dᵀ = I / 2 ± [[skew, turn], [turn, −skew]].
    const V radius = strain_radius();
    const V half_inverse = all(0.5F) / radius;
    const V skew = (strain.uu - strain.vv) * all(0.5F) * half_inverse;
    const V turn = strain.uv * half_inverse;
    const V mean_mobility = (m.uu + m.vv) * all(0.5F);
    const V more_mobility = (m.uu - m.vv) * skew + (m.uv + m.uv) * turn;
    const auto hold = [&](V principal, V own_mobility) HWY_ATTR {
      const V held =
          hn::Min(hn::Max(principal, all(membrane.least_strain)), all(membrane.most_strain));
      // A triangle with one free corner cannot move along its pinned side.
      return (held - principal) / hn::Max(own_mobility, mean_mobility * all(0.2F));
    };
    const V major = hold(mean_strain() + radius, mean_mobility + more_mobility);
    const V minor = hold(mean_strain() - radius, mean_mobility - more_mobility);
    const V both = (major + minor) * all(0.5F);
    impulse = {(impulse.uu + both + (major - minor) * skew) * caution,
               (impulse.vv + both - (major - minor) * skew) * caution,
               (impulse.uv + (major - minor) * turn) * caution};
  }

  HWY_INLINE void write(Vec4f* moves) const {
    const V3 pu = fu * impulse.uu + fv * impulse.uv;
    const V3 pv = fu * impulse.uv + fv * impulse.vv;
    const V3 on_a = pu * load(batch.along_u[0]) + pv * load(batch.along_v[0]);
    const V3 on_b = pu * load(batch.along_u[1]) + pv * load(batch.along_v[1]);
    move(0, (on_a + on_b) * hn::Neg(corners[0].w), moves);
    move(1, on_a * corners[1].w, moves);
    move(2, on_b * corners[2].w, moves);
  }

  HWY_INLINE void move(size_t corner, const V3& by, Vec4f* moves) const {
    scatter(corners[corner].at + by, corners[corner].w, moves, &batch.points[corner][first]);
  }
};

/// Each stage is a long chain of divisions and roots. Taking several vectors through it before the
/// next lets the processor overlap their chains.
template <size_t... index>
HWY_INLINE void solve_batch(const TriangleBatch& batch, const Membrane& membrane, Vec4f* moves,
                            std::index_sequence<index...> /*vectors*/) {
  std::array parts{Triangles(batch, index * width, moves)...};
  for (Triangles& part : parts) part.relax(membrane);
  for (Triangles& part : parts) part.limit(membrane);
  for (const Triangles& part : parts) part.write(moves);
}

}  // namespace

void solve_triangle_batches(std::span<const TriangleBatch> batches, const Membrane& membrane,
                            Vec4f* moves) {
  for (const TriangleBatch& batch : batches)
    solve_batch(batch, membrane, moves, std::make_index_sequence<cloth_lanes / width>());
}

void advance_floats(size_t count, float seconds, const float* accelerations, float* velocities,
                    float* predicted, float* moves) {
  const auto advance = [&](auto tag, size_t i) HWY_ATTR {
    const auto step = hn::Set(tag, seconds);
    const auto move = hn::LoadU(tag, moves + i);
    const auto velocity = hn::LoadU(tag, velocities + i) +
                          (move - hn::LoadU(tag, predicted + i)) * hn::Set(tag, 1 / seconds) +
                          hn::LoadU(tag, accelerations + i) * step;
    hn::StoreU(velocity, tag, velocities + i);
    hn::StoreU(move + velocity * step, tag, predicted + i);
    hn::StoreU(move + velocity * step, tag, moves + i);
  };
  const hn::CappedTag<float, 4> point;
  size_t i = 0;
  for (; i + width <= count; i += width) advance(Tag(), i);
  for (; i < count; i += hn::Lanes(point)) advance(point, i);
}

std::array<size_t, 2> count_strained_batches(std::span<const TriangleBatch> batches,
                                             std::array<float, 2> bounds, const Vec4f* moves) {
  std::array<size_t, 2> counts{};
  for (const TriangleBatch& batch : batches) {
    for (size_t first = 0; first < cloth_lanes; first += width) {
      const Triangles triangles(batch, first, moves);
      const V major = triangles.mean_strain() + triangles.strain_radius();
      for (size_t i = 0; i < 2; ++i) counts[i] += hn::CountTrue(Tag(), major > all(bounds[i]));
    }
  }
  return counts;
}

}  // namespace vatbake::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vatbake::sim {

HWY_EXPORT(solve_triangle_batches);
HWY_EXPORT(advance_floats);
HWY_EXPORT(count_strained_batches);

void solve_triangles(std::span<const TriangleBatch> batches, const Membrane& membrane,
                     Vec4f* moves) {
  HWY_DYNAMIC_DISPATCH(solve_triangle_batches)(batches, membrane, moves);
}

void advance_points(size_t count, float seconds, const Vec4f* accelerations, Vec4f* velocities,
                    Vec4f* predicted, Vec4f* moves) {
  HWY_DYNAMIC_DISPATCH(advance_floats)
  (4 * count, seconds, &accelerations->x, &velocities->x, &predicted->x, &moves->x);
}

std::array<size_t, 2> count_strained(std::span<const TriangleBatch> batches,
                                     std::array<float, 2> bounds, const Vec4f* moves) {
  return HWY_DYNAMIC_DISPATCH(count_strained_batches)(batches, bounds, moves);
}

}  // namespace vatbake::sim
#endif
