// The force with which cloth resists being bent from its modelled shape.
#pragma once

#include "sim/cloth/proxy/sheet.h"

namespace vatbake::sim {

class Bending {
 public:
  /// `stiffness` is in N·m. It is softened where it would need more than `most_steps` in a tick
  /// of `tick` seconds.
  Bending(const ClothSheet& sheet, std::span<const float> inverse_masses, double stiffness,
          double tick, int most_steps);

  /// How many times in a tick `push` must be called.
  [[nodiscard]] int steps() const { return steps_; }

  /// Changes the velocities by what bending does in one step. A point is at its start plus its
  /// move.
  void push(std::span<const Vec4f> starts, std::span<const Vec4f> moves,
            std::span<Vec4f> velocities);

 private:
  struct Hinge {
    std::array<uint32_t, 4> points{};  // the edge, and then the tips of the two faces on it
    std::array<float, 4> weights{};
    float rest = 0;  // the length of the curvature vector, with its sign
  };

  /// A hinge's row of Q: itself first, and then the other hinges of its two faces.
  struct Coupling {
    std::array<uint32_t, 5> hinges{};
    std::array<float, 5> values{};
  };

  struct Lever {
    uint32_t hinge = 0;
    float weight = 0;  // with the point's inverse mass in it
  };

  void add_hinge(const ClothSheet& sheet, SharedEdge edge);
  void couple(const ClothSheet& sheet, double stiffness, std::span<const double> face_shares);
  void add_levers(std::span<const float> inverse_masses);
  [[nodiscard]] std::vector<double> squared_frequencies() const;

  std::vector<Hinge> hinges_;
  std::vector<std::array<uint32_t, 3>> face_hinges_;  // on the edge that starts at each corner
  std::vector<double> hinge_areas_;                   // of its faces that can bend
  std::vector<Coupling> couplings_;
  std::vector<Lever> levers_;
  std::vector<uint32_t> first_levers_;  // of each point, and then the end
  std::vector<Vec4f> ahead_;            // these three are scratch space
  std::vector<Vec4f> curvatures_;
  std::vector<Vec4f> moments_;
  int steps_ = 1;
  float step_seconds_ = 0;
};

}  // namespace vatbake::sim
