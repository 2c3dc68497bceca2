// A free section has loads Fᵢ on its nodes. Its acceleration a and angular acceleration α follow
// from their sum, and by d'Alembert each node at r from the centre of mass then also bears
//
//   −mᵢ (a + α × r + ω × (ω × r))     and the moment  −(Iᵢ α + ω × Iᵢ ω)
//
// which balances them. Gravity drops out, as it pulls all alike. A held section bears its weight.
#include "sim/structure/structure.h"

#include <Imath/ImathMatrixAlgo.h>

#include <map>
#include <numeric>
#include <utility>

#include "sim/core/disjoint_sets.h"
#include "sim/core/random.h"

namespace vatbake::sim {
namespace {

// A larger section is divided into about this many clusters, so that the cost of its frame does not
// grow. It cracks between them, and the parts are divided again.
constexpr size_t most_nodes = 72;

constexpr double usual_share = 0.9;  // of the bonds' area, that is no more stressed than is usual
constexpr double bond_friction = 0.6;
constexpr double as_bad = 0.6;  // of the worst overload; others wait until the load has moved

/// 1 where it just holds.
double use_of(const Stress& stress, const Stress& strength, double health) {
  const double grip = bond_friction * std::max(stress.pressure, 0.0);
  constexpr double least = 1e-30;
  return std::max({stress.tension / std::max(health * strength.tension, least),
                   stress.compression / std::max(health * strength.compression, least),
                   (stress.shear - grip) / std::max(health * strength.shear, least)});
}

/// A joint that is pressed shut does not open, however weak it is, while the thrust stays within
/// its face. On a rectangle the thrust reaches the edge when the pull there is twice the mean
/// pressure.
double use_in_service(Stress stress, const Stress& strength, double health) {
  if (stress.tension < 2 * stress.pressure) stress.tension = 0;
  return use_of(stress, strength, health);
}

Stress times(const Stress& strength, double factor) {
  return {strength.tension * factor, strength.compression * factor, strength.shear * factor};
}

void add_inertial_loads(std::span<const MassProperties> nodes, const Vec3& spin,
                        std::span<Wrench> loads) {
  MassProperties whole;
  Wrench total;
  for (size_t i = 0; i < nodes.size(); ++i) {
    whole = combined(whole, nodes[i]);
    total = {total.force + loads[i].force, total.moment + loads[i].moment};
  }
  const Vec3 torque =
      total.moment - whole.center.cross(total.force) - spin.cross(spin * whole.inertia);
  const Vec3 turning = torque * whole.inertia.inverse();
  for (size_t i = 0; i < nodes.size(); ++i) {
    const auto& [mass, center, inertia] = nodes[i];
    const Vec3 arm = center - whole.center;
    loads[i].add(
        (total.force / whole.volume + turning.cross(arm) + spin.cross(spin.cross(arm))) * -mass,
        center);
    loads[i].moment -= turning * inertia + spin.cross(spin * inertia);
  }
}

/// All the springs between two nodes.
struct Seam {
  std::pair<uint32_t, uint32_t> nodes;
  double use = 0;
};

/// How many of the seams, which are in order of use, it takes to part the nodes. All, if they do
/// not.
size_t seams_to_part(std::span<const Seam> seams, size_t failing, size_t nodes, bool is_held) {
  DisjointSets together(nodes + 1);
  size_t sets = nodes + (is_held ? 1 : 0);
  for (size_t i = seams.size(); i-- > 0;) {
    const uint32_t a = together.find(seams[i].nodes.first);
    const uint32_t b = together.find(std::min(seams[i].nodes.second, static_cast<uint32_t>(nodes)));
    together.join(a, b);
    if (a != b && --sets == 1) return std::min(i + 1, failing);
  }
  return failing;
}

}  // namespace

Structure::Structure(StructureInput input, const StrengthScales& scales)
    : input_(std::move(input)),
      origin_(bounds_of(input_.bodies).center()),
      is_whole_(input_.bonds.size(), 1),
      bonds_of_(input_.bodies.size()),
      sections_{{.is_held = true}},
      section_of_(input_.bodies.size(), no_section),
      clusters_(input_.bodies.size()),
      node_of_(input_.bodies.size()),
      is_seen_(input_.bodies.size()) {
  for (uint32_t i = 0; i < input_.bonds.size(); ++i) {
    input_.bonds[i].center -= origin_;
    for (const uint32_t piece : input_.bonds[i].pieces) {
      if (piece != fixed_piece) bonds_of_[piece].push_back(i);
    }
  }
  for (uint32_t i = 0; i < input_.bodies.size(); ++i) {
    if (input_.roles[i] != Role::bears) continue;
    sections_[0].pieces.push_back(i);
    section_of_[i] = 0;
  }
  cluster(sections_[0].pieces);
  calibrate(scales);
}

/// Materials set how strong bonds are against each other. All are scaled so that the usual bond
/// just bears the weight, and any that is worse off is then made as strong as it needs to be.
void Structure::calibrate(const StrengthScales& scales) {
  for (const Bond& bond : input_.bonds) {
    const MadeOfTraits& a = traits_of(input_.made_of[bond.pieces[0]]);
    const MadeOfTraits& b =
        bond.pieces[1] == fixed_piece ? a : traits_of(input_.made_of[bond.pieces[1]]);
    strengths_.push_back({std::min(a.tension, b.tension), std::min(a.compression, b.compression),
                          std::min(a.shear, b.shear)});
  }
  if (sections_[0].pieces.empty()) return;
  const std::vector<Stress> at_rest =
      stresses(0, std::vector<Wrench>(input_.bodies.size()), Vec3(0));
  std::vector<double> needs(strengths_.size());
  std::vector<std::pair<double, double>> needs_and_areas;
  double area = 0;
  for (size_t i = 0; i < at_rest.size(); ++i) {
    const BondSpring& spring = sections_[0].frame.springs()[i];
    needs[index_of(spring)] = use_of(at_rest[i], strengths_[index_of(spring)], 1);
    needs_and_areas.emplace_back(needs[index_of(spring)], spring.bond->area);
    area += spring.bond->area;
  }
  std::ranges::sort(needs_and_areas);
  double left = usual_share * area;
  for (size_t i = 0; i < needs_and_areas.size() && left > 0; ++i) {
    scale_ = needs_and_areas[i].first;
    left -= needs_and_areas[i].second;
  }
  for (size_t i = 0; i < needs.size(); ++i) {
    const Stress own = times(strengths_[i], 1.001 * scales.weights * std::max(scale_, needs[i]));
    strengths_[i] = {own.tension * scales.tension, own.compression * scales.compression,
                     own.shear * scales.shear};
  }
  scale_ *= scales.weights * scales.compression;
}

double Structure::crushing_force(size_t piece) const {
  return scale_ * traits_of(input_.made_of[piece]).compression *
         std::pow(input_.bodies[piece].mass.volume, 2.0 / 3);
}

/// Grows clusters outward along the bonds, from pieces that are picked at random.
void Structure::cluster(std::span<const uint32_t> pieces) {
  std::vector<uint32_t> queue(pieces.begin(), pieces.end());
  for (const uint32_t piece : pieces) clusters_[piece] = piece;
  if (pieces.size() <= 3 * most_nodes / 2) return;
  std::ranges::sort(queue, {}, [&](uint32_t piece) { return Random(input_.seed, piece).bits(); });
  for (const uint32_t piece : std::span(queue).subspan(most_nodes)) clusters_[piece] = fixed_piece;
  queue.resize(most_nodes);
  for (size_t i = 0; i < queue.size(); ++i) {
    for (const uint32_t bond : bonds_of_[queue[i]]) {
      for (const uint32_t other : input_.bonds[bond].pieces) {
        if (!is_whole(bond) || other == fixed_piece || clusters_[other] != fixed_piece) continue;
        clusters_[other] = clusters_[queue[i]];
        queue.push_back(other);
      }
    }
  }
}

std::vector<uint32_t> Structure::reach(uint32_t first, bool keeps_to_cluster,
                                       std::span<uint8_t> is_seen) const {
  std::vector<uint32_t> found{first};
  is_seen[first] = 1;
  for (size_t i = 0; i < found.size(); ++i) {
    for (const uint32_t bond : bonds_of_[found[i]]) {
      const auto [a, b] = input_.bonds[bond].pieces;
      const uint32_t other = a == found[i] ? b : a;
      if (!is_whole(bond) || other == fixed_piece || is_seen[other] != 0) continue;
      if (keeps_to_cluster && clusters_[other] != clusters_[first]) continue;
      is_seen[other] = 1;
      found.push_back(other);
    }
  }
  return found;
}

void Structure::make_frame(Section& section) {
  section.nodes.clear();
  std::vector<Vec3> centers;
  for (const uint32_t piece : section.pieces) is_seen_[piece] = 0;
  for (const uint32_t first : section.pieces) {
    if (is_seen_[first] != 0) continue;
    MassProperties node;
    for (const uint32_t piece : reach(first, true, is_seen_)) {
      const auto& [volume, center, inertia] = input_.bodies[piece].mass;
      node = combined(node, {volume * input_.densities[piece], center - origin_,
                             inertia * input_.densities[piece]});
      node_of_[piece] = static_cast<uint32_t>(centers.size());
    }
    centers.push_back(section.nodes.emplace_back(node).center);
  }
  std::vector<BondSpring> springs;
  for (const uint32_t piece : section.pieces) {
    for (const uint32_t bond : bonds_of_[piece]) {
      const auto [a, b] = input_.bonds[bond].pieces;
      if (!is_whole(bond) || a != piece) continue;
      const uint32_t other = b == fixed_piece ? BondSpring::fixed : node_of_[b];
      if (other != node_of_[a]) springs.push_back({&input_.bonds[bond], {node_of_[a], other}});
    }
  }
  section.frame = Frame(centers, std::move(springs));
  section.has_changed = false;
}

void Structure::cut(size_t bond) {
  if (std::exchange(is_whole_[bond], 0) != 0)
    to_split_.push_back(section_of_[input_.bonds[bond].pieces[0]]);
}

void Structure::toughen(size_t bond, double factor) {
  strengths_[bond] = times(strengths_[bond], factor);
}

/// A single piece is in no section.
void Structure::add_free_section(const std::vector<uint32_t>& pieces) {
  for (const uint32_t piece : pieces)
    section_of_[piece] = pieces.size() > 1 ? sections_.size() : no_section;
  if (pieces.size() > 1) sections_.push_back({pieces});
  // Clusters are kept while there are enough, as new ones would forget which cracks were about to
  // open.
  std::vector<uint32_t> labels;
  for (const uint32_t piece : pieces) labels.push_back(clusters_[piece]);
  std::ranges::sort(labels);
  if (std::unique(labels.begin(), labels.end()) - labels.begin() <
      static_cast<std::ptrdiff_t>(most_nodes / 4))
    cluster(pieces);
}

std::vector<std::vector<uint32_t>> Structure::split() {
  std::vector<std::vector<uint32_t>> parted;
  std::ranges::sort(to_split_);
  to_split_.erase(std::unique(to_split_.begin(), to_split_.end()), to_split_.end());
  for (const size_t index : std::exchange(to_split_, {})) {
    const std::vector<uint32_t> pieces = std::exchange(sections_[index].pieces, {});
    sections_[index] = {.is_held = sections_[index].is_held};
    for (const uint32_t piece : pieces) is_seen_[piece] = 0;
    for (const uint32_t first : pieces) {
      if (is_seen_[first] != 0) continue;
      std::vector<uint32_t> part = reach(first, false, is_seen_);
      const bool stands = std::ranges::any_of(part, [&](uint32_t piece) {
        return std::ranges::any_of(bonds_of_[piece], [&](uint32_t bond) {
          return is_whole(bond) && input_.bonds[bond].pieces[1] == fixed_piece;
        });
      });
      if (stands || (!sections_[index].is_held && part.size() == pieces.size())) {
        std::ranges::copy(part, std::back_inserter(sections_[index].pieces));
        continue;
      }
      add_free_section(part);
      parted.push_back(std::move(part));
    }
  }
  return parted;
}

std::vector<Stress> Structure::stresses(size_t section, std::span<const Wrench> loads,
                                        const Vec3& spin) {
  Section& own = sections_[section];
  if (own.has_changed) make_frame(own);
  std::vector<Wrench> on_nodes(own.nodes.size());
  for (const uint32_t piece : own.pieces) {
    on_nodes[node_of_[piece]].force += loads[piece].force;
    on_nodes[node_of_[piece]].moment += loads[piece].moment;
  }
  for (size_t i = 0; own.is_held && i < on_nodes.size(); ++i)
    on_nodes[i].add({0, -input_.gravity * own.nodes[i].volume, 0}, own.nodes[i].center);
  if (!own.is_held) add_inertial_loads(own.nodes, spin, on_nodes);
  return own.frame.stresses(on_nodes);
}

std::vector<uint32_t> Structure::overloaded(size_t section, std::span<const Wrench> loads,
                                            const Vec3& spin, double health) {
  const std::vector<Stress> all = stresses(section, loads, spin);
  const Section& own = sections_[section];
  const std::span<const BondSpring> springs = own.frame.springs();
  std::vector<double> uses;
  for (size_t i = 0; i < all.size(); ++i)
    uses.push_back(use_in_service(all[i], strengths_[index_of(springs[i])], health));
  if (std::ranges::none_of(uses, [](double use) { return use > 1; })) return {};

  const auto key_of = [](const BondSpring& spring) {
    return std::pair<uint32_t, uint32_t>(std::minmax(spring.nodes[0], spring.nodes[1]));
  };
  std::map<std::pair<uint32_t, uint32_t>, double> worst;
  for (size_t i = 0; i < uses.size(); ++i)
    worst[key_of(springs[i])] = std::max(worst[key_of(springs[i])], uses[i]);
  std::vector<Seam> seams;
  for (const auto& [nodes, use] : worst) seams.push_back({nodes, use});
  std::ranges::stable_sort(seams, std::greater(), &Seam::use);
  const double least = std::max(1.0, std::min(as_bad * seams[0].use, 2.0));
  const auto failing = static_cast<size_t>(
      std::ranges::count_if(seams, [&](const Seam& seam) { return seam.use > least; }));
  const double last = seams[seams_to_part(seams, failing, own.nodes.size(), own.is_held) - 1].use;

  std::vector<uint32_t> broken;
  for (const BondSpring& spring : springs) {
    if (worst[key_of(spring)] >= last) broken.push_back(index_of(spring));
  }
  return broken;
}

}  // namespace vatbake::sim
