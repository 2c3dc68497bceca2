// Small-step XPBD (Macklin and others, 2019): many substeps, each with one pass over the
// constraints. A pass holds the cloth like a spring of about mass / substep², so stretch falls with
// the square of their number. That number follows the strain that each tick leaves.
#include "sim/cloth/solver/solver.h"

#include "sim/cloth/solver/triangles.h"
#include "sim/core/assert.h"
#include "sim/core/parallel.h"

namespace vatbake::sim {
namespace {

constexpr size_t points_in_block = 3000;
constexpr double most_squeeze = 0.1;  // real cloth would buckle into folds finer than the mesh

// What the cloth's own weight may cause at the fewest substeps. It is well below the strains at
// which their number changes, as each change jolts the cloth and would never let it hang still.
constexpr double hanging_strain = 0.004;

// Beyond max_stretch, the strains at which the substeps fall and rise, and the share of triangles
// that may be past them.
constexpr std::array spare_strains{0.003, 0.006};
constexpr double strained_share = 0.004;

// m/s². A contact pushes no harder than this, so cloth that the body pinches is not torn.
constexpr double strongest_push = 3000;
constexpr float leaving_speed = 1;  // m/s, of a point that starts a tick inside something

float green_strain(double stretch) {
  return static_cast<float>(stretch + stretch * stretch / 2);
}

std::vector<float> inverse_masses_of(const ClothSheet& sheet, double density) {
  std::vector<float> inverses;
  const double usual = area_of(sheet) / static_cast<double>(sheet.points.size());
  for (const double area : areas_at_points(sheet)) {
    // A sliver's corner would be flung about by its heavier neighbours.
    const double mass = density * std::max(area, 0.2 * usual);
    inverses.push_back(sheet.is_pinned[inverses.size()] ? 0 : static_cast<float>(1 / mass));
  }
  return inverses;
}

template <class Item>
std::span<const Item> on_points(const std::vector<Item>& items, uint32_t first, uint32_t end) {
  return {std::ranges::lower_bound(items, first, {}, &Item::point),
          std::ranges::lower_bound(items, end, {}, &Item::point)};
}

}  // namespace

ClothSolver::ClothSolver(const ClothSheet& sheet, const Fabric& fabric, const Options& options,
                         std::vector<Vec3> places)
    : count_(sheet.points.size()),
      fabric_(fabric),
      options_(options),
      inverse_masses_(inverse_masses_of(sheet, fabric.density)),
      places_(std::move(places)),
      bending_(sheet, inverse_masses_, fabric.bend, options.tick, options.max_substeps) {
  VATBAKE_ASSERT(places_.size() == count_ && options.tick > 0 && options.max_substeps > 0);
  make_blocks(sheet);
  const size_t with_spares = count_ + blocks_.size();
  places_.resize(with_spares, Vec3(0));
  starts_ = moves_ = predicted_ = velocities_ = std::vector(with_spares, Vec4f(0));
  if (options.collides_with_itself) folds_.emplace(sheet);
  const double length = longest_side(bounds_of(sheet.points));
  fewest_substeps_ = std::max(
      4.0, options.tick * std::sqrt(earth_gravity * length / hanging_strain) / spacing_of(sheet));
  wanted_substeps_ = fewest_substeps_;
}

void ClothSolver::make_blocks(const ClothSheet& sheet) {
  const size_t count = count_ <= points_in_block ? 1 : 2 * (count_ / (2 * points_in_block) + 1);
  const size_t size = (count_ + count - 1) / count;
  std::vector<std::vector<Face>> faces(count + 1);
  for (const Face& face : sheet.faces) {
    if (std::ranges::all_of(face, [&](uint32_t i) { return sheet.is_pinned[i]; })) continue;
    const auto [low, high] = std::ranges::minmax(face);
    faces[low / size == high / size ? low / size : count].push_back(face);
    ++triangles_;
  }
  for (size_t i = 0; i < count; ++i) {
    blocks_.push_back(
        {static_cast<uint32_t>(i * size), static_cast<uint32_t>(std::min((i + 1) * size, count_)),
         batches_of(faces[i], sheet.points, inverse_masses_, static_cast<uint32_t>(count_ + i))});
  }
  seams_ = batches_of(faces[count], sheet.points, inverse_masses_, static_cast<uint32_t>(count_));
}

void ClothSolver::begin_tick(ClothLoads& loads) {
  VATBAKE_ASSERT(loads.targets.size() == count_ && loads.accelerations.size() == count_);
  parallel_for(blocks_.size(), 1, [&](size_t index) {
    Block& block = blocks_[index];
    block.contacts = on_points(loads.contacts, block.first, block.end);
    block.leashes = on_points(loads.leashes, block.first, block.end);
    start_tick(block.batches, places_);
    for (size_t i = block.first; i < block.end; ++i) {
      starts_[i] = with_zero_w(places_[i] - places_[0]);
      moves_[i] = predicted_[i] = {0, 0, 0, inverse_masses_[i]};
      if (inverse_masses_[i] > 0) continue;
      velocities_[i] = with_zero_w((loads.targets[i] - places_[i]) / options_.tick);
      loads.accelerations[i] = Vec4f(0);
    }
  });
  start_tick(seams_, places_);
  if (folds_) folds_->find(starts_, velocities_, static_cast<float>(options_.tick));
}

void ClothSolver::solve_contact(const ClothContact& contact, const Substep& substep) {
  const auto& [point, normal, gap, shift] = contact;
  const auto tick = static_cast<float>(options_.tick);
  const float room = gap < 0 ? std::max(gap, -leaving_speed * tick) * substep.share : gap;
  const float depth = normal.dot(shift * substep.share - first_three(moves_[point])) - room;
  if (depth <= 0) return;
  const float push = std::min(depth, substep.most_push);
  Vec3f slip = first_three(moves_[point] - predicted_[point]) +
               (first_three(velocities_[point]) - shift / tick) * substep.seconds;
  slip -= normal * slip.dot(normal);
  const float grip = static_cast<float>(fabric_.friction) * push;
  const float held = std::min(1.0F, grip / std::sqrt(slip.length2() + 1e-30F));
  moves_[point] += with_zero_w(normal * push - slip * held);
}

void ClothSolver::solve_block(const Block& block, const Substep& substep, const ClothLoads& loads) {
  advance_points(block.end - block.first, substep.seconds, &loads.accelerations[block.first],
                 &velocities_[block.first], &predicted_[block.first], &moves_[block.first]);
  solve_triangles(block.batches, substep.membrane, moves_.data());
  for (const auto& [point, offset, length, shift] : block.leashes) {
    const Vec3f out = offset + first_three(moves_[point]) - shift * substep.share;
    if (const float squared = out.length2(); squared > length * length)
      moves_[point] -= with_zero_w(out * (1 - length / std::sqrt(squared)));
  }
  for (const ClothContact& contact : block.contacts) solve_contact(contact, substep);
}

void ClothSolver::take_up_corrections(float seconds) {
  const float rate = 1 / seconds;
  for (size_t i = 0; i < count_; ++i) {
    velocities_[i] += (moves_[i] - predicted_[i]) * rate;
    predicted_[i] = moves_[i];
  }
}

void ClothSolver::choose_substeps() {
  const std::array bounds{green_strain(fabric_.max_stretch + spare_strains[0]),
                          green_strain(fabric_.max_stretch + spare_strains[1])};
  std::vector counts(blocks_.size(), std::array<size_t, 2>{});
  parallel_for(blocks_.size(), 1, [&](size_t i) {
    counts[i] = count_strained(blocks_[i].batches, bounds, moves_.data());
  });
  Vec2 excess(0);
  for (const auto& [some, much] : counts)
    excess += Vec2(static_cast<double>(some), static_cast<double>(much));
  excess /= strained_share * static_cast<double>(triangles_) + 1;
  if (excess.y > 1) wanted_substeps_ *= std::min(1 + 0.05 * excess.y, 2.0);
  if (excess.x < 1) wanted_substeps_ *= 0.99;
  wanted_substeps_ =
      std::min<double>(std::max(wanted_substeps_, fewest_substeps_), options_.max_substeps);
}

void ClothSolver::step(ClothLoads& loads) {
  begin_tick(loads);
  const auto per_bend = static_cast<int>(std::ceil(wanted_substeps_ / bending_.steps()));
  substeps_ = per_bend * bending_.steps();
  const double seconds = options_.tick / substeps_;
  Substep substep{static_cast<float>(seconds),
                  0,
                  static_cast<float>(strongest_push * seconds * seconds),
                  {static_cast<float>(1 / (fabric_.stretch * seconds * seconds)),
                   static_cast<float>(1 / (fabric_.shear * seconds * seconds)),
                   green_strain(-most_squeeze), green_strain(fabric_.max_stretch)}};
  const std::function solve = [&](size_t i) { solve_block(blocks_[i], substep, loads); };
  for (int i = 0; i < substeps_; ++i) {
    substep.share = static_cast<float>(i + 1) / static_cast<float>(substeps_);
    if (i % per_bend == 0) {
      take_up_corrections(substep.seconds);
      bending_.push(starts_, moves_, velocities_);
    }
    parallel_for(blocks_.size(), 1, solve);
    solve_triangles(seams_, substep.membrane, moves_.data());
    if (folds_) folds_->solve(moves_, substep.share, substep.most_push / 10);
  }
  take_up_corrections(substep.seconds);
  choose_substeps();
  for (size_t i = 0; i < count_; ++i)
    places_[i] = inverse_masses_[i] > 0 ? places_[i] + xyz(moves_[i]) : loads.targets[i];
}

}  // namespace vatbake::sim
