// Steps a sheet of cloth. It knows nothing of clips, bodies or wind: only what they do in a tick.
#pragma once

#include <optional>

#include "sim/cloth/solver/batches.h"
#include "sim/cloth/solver/bending.h"
#include "sim/cloth/solver/fabric.h"
#include "sim/cloth/solver/folds.h"

namespace vatbake::sim {

/// A plane that a point stays in front of for one tick.
struct ClothContact {
  uint32_t point = 0;
  Vec3f normal;
  float gap = 0;  // m, as the tick starts; negative if the point is behind it
  Vec3f shift;    // how far the surface moves in the tick
};

/// A ball that a point stays inside for one tick.
struct Leash {
  uint32_t point = 0;
  Vec3f offset;  // from its centre to the point, as the tick starts
  float length = 0;
  Vec3f shift;  // how far its centre moves in the tick
};

/// All that acts on the cloth in one tick.
struct ClothLoads {
  std::vector<Vec3> targets;           // for each point; pins are there when the tick ends
  std::vector<Vec4f> accelerations;    // for each point, with a w of 0
  std::vector<ClothContact> contacts;  // these two are in order of point
  std::vector<Leash> leashes;
};

class ClothSolver {
 public:
  struct Options {
    double tick = 1.0 / 240;  // s
    int max_substeps = 256;
    bool collides_with_itself = true;
  };

  /// It starts still, at `places`. Threads share the work best if nearby points have near indices.
  ClothSolver(const ClothSheet& sheet, const Fabric& fabric, const Options& options,
              std::vector<Vec3> places);

  /// Changes the accelerations of pins to 0.
  void step(ClothLoads& loads);

  [[nodiscard]] std::span<const Vec3> places() const { return std::span(places_).first(count_); }
  [[nodiscard]] std::span<Vec4f> velocities() { return std::span(velocities_).first(count_); }

  /// How many the last tick took.
  [[nodiscard]] int substeps() const { return substeps_; }

 private:
  /// A run of points, and the triangles that have no others.
  struct Block {
    uint32_t first = 0;
    uint32_t end = 0;
    std::vector<TriangleBatch> batches;
    std::span<const ClothContact> contacts;
    std::span<const Leash> leashes;
  };

  struct Substep {
    float seconds = 0;
    float share = 0;  // of the tick that has passed at its end
    float most_push = 0;
    Membrane membrane;
  };

  void make_blocks(const ClothSheet& sheet);
  void begin_tick(ClothLoads& loads);
  void solve_block(const Block& block, const Substep& substep, const ClothLoads& loads);
  void solve_contact(const ClothContact& contact, const Substep& substep);
  void take_up_corrections(float seconds);
  void choose_substeps();

  size_t count_;  // of points; the arrays below also have a spare one for each block
  Fabric fabric_;
  Options options_;
  std::vector<float> inverse_masses_;
  std::vector<Vec3> places_;      // as the tick starts
  std::vector<Vec4f> starts_;     // the same, from the cloth's first point
  std::vector<Vec4f> moves_;      // since then; small, so that floats hold a substep's tiny changes
  std::vector<Vec4f> predicted_;  // the moves before the constraints changed them
  std::vector<Vec4f> velocities_;
  std::vector<Block> blocks_;
  std::vector<TriangleBatch> seams_;  // the triangles between blocks
  Bending bending_;
  std::optional<Folds> folds_;
  size_t triangles_ = 0;
  double fewest_substeps_ = 1;
  double wanted_substeps_ = 1;
  int substeps_ = 1;
};

}  // namespace vatbake::sim
