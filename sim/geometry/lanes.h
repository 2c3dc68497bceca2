// Vector maths on many values at once, one in each lane. Highway includes a file once for each
// vector path, and so this guard toggles in place of `#pragma once`.
#if defined(VATBAKE_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VATBAKE_LANES_H
#undef VATBAKE_LANES_H
#else
#define VATBAKE_LANES_H
#endif

#include <hwy/highway.h>

#include <array>

HWY_BEFORE_NAMESPACE();
namespace vatbake::sim::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class V>
struct Lanes3 {
  V x, y, z;
};

template <class V>
HWY_INLINE Lanes3<V> operator+(const Lanes3<V>& a, const Lanes3<V>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class V>
HWY_INLINE Lanes3<V> operator-(const Lanes3<V>& a, const Lanes3<V>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class V>
HWY_INLINE Lanes3<V> operator*(const Lanes3<V>& a, V b) {
  return {a.x * b, a.y * b, a.z * b};
}

template <class V>
HWY_INLINE V dot(const Lanes3<V>& a, const Lanes3<V>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class V>
HWY_INLINE Lanes3<V> cross(const Lanes3<V>& a, const Lanes3<V>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

#if HWY_TARGET != HWY_SCALAR
/// Turns rows into columns, in each four lanes. Loading whole values and then doing this is much
/// quicker than a gather instruction.
template <class V>
HWY_INLINE std::array<V, 4> transposed(V a, V b, V c, V d) {
  const hn::DFromV<V> tag;
  const V low_ac = hn::InterleaveLower(tag, a, c);
  const V low_bd = hn::InterleaveLower(tag, b, d);
  const V high_ac = hn::InterleaveUpper(tag, a, c);
  const V high_bd = hn::InterleaveUpper(tag, b, d);
  return {hn::InterleaveLower(tag, low_ac, low_bd), hn::InterleaveUpper(tag, low_ac, low_bd),
          hn::InterleaveLower(tag, high_ac, high_bd), hn::InterleaveUpper(tag, high_ac, high_bd)};
}
#endif

}  // namespace vatbake::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
