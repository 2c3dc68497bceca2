// Builds skinned figures and their clips. Every bone has the model's axes at rest.
#pragma once

#include <functional>

#include "sim/scene/model.h"

namespace vatbake::samples {

class Figure {
 public:
  explicit Figure(std::vector<Material> materials);

  /// `at` is in the model's space. With no parent, it is the root.
  void bone(const std::string& name, const std::string& parent, const Vec3& at);

  /// Bones NAME_1 and on through these points, with NAME_end at the last, and a limb on each.
  /// A side such as ".L" goes after the number.
  void chain(const std::string& name, const std::string& side, const std::string& parent,
             const std::vector<Vec3>& points, const Vec2& radii, uint32_t material);

  /// A mesh in the model's space that follows one bone, or with `share`, partly a second.
  void attach(const std::string& bone, Mesh mesh, const std::string& second = "", double share = 0);

  /// A tapered eight-sided prism with rounded ends.
  void limb(const std::string& bone, const Vec3& from, const Vec3& to, const Vec2& radii,
            uint32_t material, double depth = 1);

  [[nodiscard]] size_t index_of(const std::string& bone) const;

  /// Sets a bone's angles in degrees about X, Y and Z, and its move from rest.
  using Setter =
      std::function<void(const std::string& bone, const Vec3& degrees, const Vec3& move)>;

  /// Keyed 30 times a second. `pose` is given the share of the clip that has passed.
  void clip(const std::string& name, double duration,
            const std::function<void(double, const Setter&)>& pose);

  [[nodiscard]] Model finish(const std::string& name) &&;

 private:
  Model model_;
  std::vector<Vec3> places_;
  Mesh mesh_;
};

[[nodiscard]] Mesh limb_mesh(const Vec3& from, const Vec3& to, const Vec2& radii, uint32_t material,
                             double depth = 1);

/// From 0 at `from` to 1 at `to`, with no kink.
[[nodiscard]] inline double ease(double value, double from, double to) {
  return eased(value - from, to - from);
}

}  // namespace vatbake::samples
