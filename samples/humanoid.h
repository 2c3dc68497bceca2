// A person 1.8 m tall, who faces +Z, and the everyday clips that the samples share.
#pragma once

#include "samples/figure.h"

namespace vatbake::samples {

enum Paint : uint32_t { skin, cloth, leather, steel, gold, hair };

struct Side {
  std::string suffix;
  double sign;  // of x

  [[nodiscard]] Vec3 operator()(double x, double y, double z) const { return {sign * x, y, z}; }
  [[nodiscard]] Vec3 turn(double x, double y, double z) const { return {x, sign * y, sign * z}; }
};

inline const std::array<Side, 2> sides{{{".L", 1}, {".R", -1}}};

/// With the clips "idle" and "run".
[[nodiscard]] Figure humanoid();

/// Hangs a mesh with no bones on one of the model's. Its materials 0 and 1 become two-sided ones
/// of this colour and of gold.
void dress(Model& model, const std::string& name, const std::string& bone, Mesh mesh,
           const Vec3f& color);

/// Bends hips and knees by so many degrees, with the feet kept on the ground.
void crouch(const Figure::Setter& set, double degrees, const Vec3& hip_turn = Vec3(0));

}  // namespace vatbake::samples
