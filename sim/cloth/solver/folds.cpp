#include "sim/cloth/solver/folds.h"

#include <bit>
#include <numeric>

#include "sim/cloth/solver/batches.h"
#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

// In ball widths.
constexpr float listed_within = 2;
constexpr float near_margin = 0.15F;

constexpr float closest_share = 0.6F;  // of their distance at rest, for points that start close
constexpr float parting_speed = 0.3F;  // m/s, of points that overlap

// Cells are hashed so that neighbours along x have neighbouring slots.
constexpr uint32_t y_stride = 73;
constexpr uint32_t z_stride = 73 * 59;
constexpr size_t points_in_run = 3000;

}  // namespace

Folds::Folds(const ClothSheet& sheet)
    : is_pinned_(sheet.is_pinned),
      width_(static_cast<float>(spacing_of(sheet))),
      entries_(sheet.points.size()),
      firsts_(std::bit_ceil(std::max<size_t>(2 * sheet.points.size(), 16384)) + 1),
      neighbours_(sheet.points.size() / points_in_run + 1) {
  for (const Vec3& point : sheet.points) rest_.emplace_back(point - sheet.points[0]);
}

uint32_t Folds::slot_of(const Vec3f& place) const {
  const auto cell = [&](float at) {
    return static_cast<uint32_t>(static_cast<int64_t>(at / (listed_within * width_) + 65536));
  };
  return cell(place.x) + cell(place.y) * y_stride + cell(place.z) * z_stride;
}

void Folds::fill_grid(std::span<const Vec4f> starts) {
  const size_t mask = firsts_.size() - 2;
  std::ranges::fill(firsts_, 0);
  for (size_t i = 0; i < entries_.size(); ++i) ++firsts_[slot_of(first_three(starts[i])) & mask];
  std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
  for (uint32_t i = 0; i < entries_.size(); ++i) {
    const Vec3f place = first_three(starts[i]);
    entries_[--firsts_[slot_of(place) & mask]] = {place, i};
  }
}

void Folds::list_neighbours(size_t run, size_t runs) {
  // The cells that come after a cell: the rest of its own row, and four other rows.
  constexpr std::array rows{y_stride, z_stride - y_stride, z_stride, z_stride + y_stride};
  const auto mask = static_cast<uint32_t>(firsts_.size() - 2);
  const float reach = listed_within * listed_within * width_ * width_;  // squared
  std::vector<std::array<uint32_t, 2>>& found = neighbours_[run];
  found.clear();
  for (size_t i = entries_.size() * run / runs; i < entries_.size() * (run + 1) / runs; ++i) {
    const Entry& own = entries_[i];
    const auto scan = [&](size_t first, uint32_t last_slot) {
      const size_t end = firsts_[(last_slot & mask) + 1];
      const size_t count = end >= first ? end - first : end + entries_.size() - first;
      for (size_t k = first; k < first + count; ++k) {
        const Entry& other = entries_[k < entries_.size() ? k : k - entries_.size()];
        const float squared = (other.place - own.place).length2();
        // Points that lie side by side, much as they do at rest, are in no fold.
        if (squared < reach && squared < 0.6F * (rest_[own.point] - rest_[other.point]).length2())
          found.push_back({own.point, other.point});
      }
    };
    const uint32_t slot = slot_of(own.place);
    scan(i + 1, slot + 1);
    for (const uint32_t row : rows) scan(firsts_[(slot + row - 1) & mask], slot + row + 1);
  }
}

void Folds::find(std::span<const Vec4f> starts, std::span<const Vec4f> velocities, float seconds) {
  // The list holds until the points have moved against each other by about a ball's width.
  Imath::Box3f drift;
  for (size_t i = 0; i < listed_at_.size(); ++i)
    drift.extendBy(first_three(starts[i] + velocities[i] * seconds - listed_at_[i]));
  if (listed_at_.empty() || drift.size().length() > 1.5F * width_) {
    listed_at_.assign(starts.begin(), starts.begin() + std::ssize(entries_));
    fill_grid(starts);
    parallel_for(neighbours_.size(), 1,
                 [&](size_t run) { list_neighbours(run, neighbours_.size()); });
  }
  pairs_.clear();
  for (const auto& run : neighbours_) {
    for (const auto& [a, b] : run) {
      const Vec3f apart = first_three(starts[a] - starts[b]);
      const float distance = std::sqrt(apart.length2());
      if (distance == 0 || (is_pinned_[a] && is_pinned_[b])) continue;
      const Vec3f normal = apart / distance;
      const float gap =
          distance - std::min(width_, closest_share * std::sqrt((rest_[a] - rest_[b]).length2()));
      const float closing = normal.dot(first_three(velocities[b] - velocities[a])) * seconds;
      if (gap < std::max(1.5F * closing, 0.0F) + near_margin * width_)
        pairs_.push_back({a, b, normal, std::max(gap, -parting_speed * seconds)});
    }
  }
}

void Folds::solve(std::span<Vec4f> moves, float share, float most) const {
  for (const auto& [a, b, normal, gap] : pairs_) {
    const float depth =
        -(gap < 0 ? gap * share : gap) - normal.dot(first_three(moves[a] - moves[b]));
    if (depth <= 0) continue;
    const Vec4f push = with_zero_w(normal) * (std::min(depth, most) / (moves[a].w + moves[b].w));
    moves[a] += push * moves[a].w;
    moves[b] -= push * moves[b].w;
  }
}

}  // namespace vatbake::sim
