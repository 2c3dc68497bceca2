// Keeps cloth from passing through itself. Each point is a ball as wide as the mesh's spacing, so
// no point fits through a face, and cloth that is forced through itself comes free again.
#pragma once

#include "sim/cloth/proxy/sheet.h"

namespace vatbake::sim {

class Folds {
 public:
  explicit Folds(const ClothSheet& sheet);

  /// Finds the points that may meet within `seconds`.
  void find(std::span<const Vec4f> starts, std::span<const Vec4f> velocities, float seconds);

  /// Pushes those apart by no more than `most` metres, when `share` of the tick has passed.
  void solve(std::span<Vec4f> moves, float share, float most) const;

 private:
  struct Pair {
    uint32_t a = 0;
    uint32_t b = 0;
    Vec3f normal;   // from b to a
    float gap = 0;  // m, as the tick starts
  };

  /// A point in the grid.
  struct Entry {
    Vec3f place;
    uint32_t point = 0;
  };

  void fill_grid(std::span<const Vec4f> starts);
  [[nodiscard]] uint32_t slot_of(const Vec3f& place) const;
  void list_neighbours(size_t run, size_t runs);

  std::vector<Vec3f> rest_;
  std::vector<bool> is_pinned_;
  float width_;                   // m, of a ball
  std::vector<Entry> entries_;    // by slot
  std::vector<uint32_t> firsts_;  // the first entry of each slot, and then the end
  std::vector<Vec4f> listed_at_;  // where the points were when their neighbours were listed
  std::vector<std::vector<std::array<uint32_t, 2>>> neighbours_;  // in runs, one for each task
  std::vector<Pair> pairs_;
};

}  // namespace vatbake::sim
