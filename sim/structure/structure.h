// Which bonds still hold, which sections they make, and which of them a load breaks. It knows
// nothing of how sections move. Masses are volumes times densities, where stone's is 1.
#pragma once

#include "sim/scene/made_of.h"
#include "sim/structure/frame.h"
#include "sim/structure/supports.h"

namespace vatbake::sim {

/// Multiplies what calibration gives.
struct StrengthScales {
  double weights = 3;  // how many times its own weight the model bears
  double tension = 1;
  double compression = 1;
  double shear = 1;
};

struct StructureInput {
  std::span<const Body> bodies;
  std::vector<double> densities;
  std::vector<MadeOf> made_of;
  std::vector<Role> roles;
  std::vector<Bond> bonds;  // with the supports
  double gravity = 0;       // m/s², that it is calibrated for
  uint64_t seed = 1;
};

/// Pieces that bonds join. All that stands is one section, which is `is_held`.
struct Section {
  std::vector<uint32_t> pieces;
  bool is_held = false;
  bool has_changed = true;  // since its frame was made
  Frame frame;
  std::vector<MassProperties> nodes;  // with their densities, and from the structure's origin
};

class Structure {
 public:
  static constexpr size_t no_section = ~size_t{0};

  Structure(StructureInput input, const StrengthScales& scales);

  /// Bonds, and the moments of loads, are from this point.
  [[nodiscard]] const Vec3& origin() const { return origin_; }
  [[nodiscard]] std::span<const Bond> bonds() const { return input_.bonds; }
  [[nodiscard]] bool is_whole(size_t bond) const { return is_whole_[bond] != 0; }
  [[nodiscard]] const Stress& strength_of(size_t bond) const { return strengths_[bond]; }
  /// The force that crushes a piece.
  [[nodiscard]] double crushing_force(size_t piece) const;

  /// One that has been split is left with no pieces.
  [[nodiscard]] std::span<const Section> sections() const { return sections_; }
  [[nodiscard]] size_t section_of(size_t piece) const { return section_of_[piece]; }

  void cut(size_t bond);
  void toughen(size_t bond, double factor);

  /// Splits the sections whose bonds have been cut. Gives the sets of pieces that have come apart
  /// from what they were with. A single piece is then in no section.
  [[nodiscard]] std::vector<std::vector<uint32_t>> split();

  /// The stress in each spring of the section's frame. `loads` go by piece, and leave out gravity.
  /// A free section accelerates as they make it, and turns at `spin`.
  [[nodiscard]] std::vector<Stress> stresses(size_t section, std::span<const Wrench> loads,
                                             const Vec3& spin);

  /// The bonds that the loads break, if strengths are that share of what they were. The worst go
  /// first, and no more go than it takes to part the section. Sections may be tried at the same
  /// time.
  [[nodiscard]] std::vector<uint32_t> overloaded(size_t section, std::span<const Wrench> loads,
                                                 const Vec3& spin, double health);

 private:
  void calibrate(const StrengthScales& scales);
  void cluster(std::span<const uint32_t> pieces);
  void add_free_section(const std::vector<uint32_t>& pieces);
  void make_frame(Section& section);
  [[nodiscard]] std::vector<uint32_t> reach(uint32_t first, bool keeps_to_cluster,
                                            std::span<uint8_t> is_seen) const;
  [[nodiscard]] uint32_t index_of(const BondSpring& spring) const {
    return static_cast<uint32_t>(spring.bond - input_.bonds.data());
  }

  StructureInput input_;
  Vec3 origin_;
  double scale_ = 0;  // of stresses: the compression that stone bears
  std::vector<Stress> strengths_;
  std::vector<uint8_t> is_whole_;
  std::vector<std::vector<uint32_t>> bonds_of_;  // by piece
  std::vector<Section> sections_;
  std::vector<size_t> section_of_;
  std::vector<size_t> to_split_;
  // By piece.
  std::vector<uint32_t> clusters_;
  std::vector<uint32_t> node_of_;
  std::vector<uint8_t> is_seen_;
};

}  // namespace vatbake::sim
