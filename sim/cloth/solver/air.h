// What the air does to cloth: drag, lift, and the eddies that run down it.
#pragma once

#include "sim/cloth/proxy/sheet.h"
#include "sim/cloth/solver/fabric.h"

namespace vatbake::sim {

class Airflow {
 public:
  /// Eddies are shed at a rate that suits `usual_speed`, in m/s. They repeat after `period`
  /// seconds, unless that is 0. The sheet must outlive it.
  Airflow(const ClothSheet& sheet, const ClothAir& air, double fabric_density, double usual_speed,
          uint64_t seed, double period);

  /// Adds the air's mean acceleration of each point over the next `seconds`. `winds` has the air's
  /// velocity at each point, or one for them all.
  void accelerate(std::span<const Vec3> places, std::span<const Vec4f> velocities,
                  std::span<const Vec3> winds, double time, double seconds,
                  std::span<Vec4f> accelerations);

 private:
  static constexpr size_t eddy_count = 4;

  const ClothSheet& sheet_;
  ClothAir air_;
  float loading_;                                      // ½ air density over the cloth's, in 1/m
  std::array<double, eddy_count> rates_{};             // Hz
  std::vector<std::array<float, eddy_count>> phases_;  // at each point, in turns
  std::vector<Vec3f> normals_;
};

}  // namespace vatbake::sim
