// Seeded random numbers. The standard library's distributions differ between vendors, so these
// are made from the raw bits of SplitMix64 (Steele, Lea and Flood, 2014).
#pragma once

#include <cstdint>

namespace vatbake {

class Random {
 public:
  /// Each `stream` of a seed is unrelated to the others, so that every piece can have its own.
  explicit Random(uint64_t seed, uint64_t stream = 0) : state_(seed) {
    state_ = bits() ^ stream;
    state_ = bits();
  }

  uint64_t bits() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53);
  }

 private:
  uint64_t state_;
};

}  // namespace vatbake
