// Times here are in √(the model's size / g), so that a model breaks the same way at any size.
#include "sim/collapse/bearing.h"

#include <map>

#include "sim/core/parallel.h"
#include "sim/settings/codecs.h"

namespace vatbake::sim {
namespace {

// Loads are averaged over this long. The solver stops an impact in one step, however short, and so
// the force in one step means nothing.
constexpr double load_time = 0.025;

constexpr double crushed_depth = 0.08;  // of a piece's size, after which it breaks off
constexpr double glue_strength = 5;     // times that of other bonds
constexpr double fading_share = 0.45;   // of `until`, over which strength fades

// The last fibres of wood or metal.
constexpr double fibre_strength = 0.25;  // of the bond's
constexpr double fibre_time = 0.9;       // for each unit of the material's stretch

struct Fibres {
  size_t bond = 0;
  double stretch = 0;
  std::optional<double> parted_at;  // s
};

class Bearing : public Force {
 public:
  Bearing(const StructureSettings& settings, const Setup& setup)
      : settings_(settings), loads_(setup.pieces()), crushed_(setup.pieces()) {}

  void forecast(Forecast& forecast) const override {
    forecast.may_free_any();
    forecast.busy_until = std::max(forecast.busy_until, settings_.until.value_or(0));
  }

  void start(Assembly& assembly) override {
    const Setup& setup = assembly.setup();
    const Building& building = setup.building;
    StructureInput input{
        .bodies = building.bodies, .gravity = setup.usual_gravity(), .seed = setup.seed};
    for (size_t i = 0; i < setup.pieces(); ++i) {
      input.densities.push_back(building.substances[i].density);
      input.made_of.push_back(building.substances[i].made_of);
      input.roles.push_back(assembly.is_rider(i) ? Role::takes_no_part
                            : setup.is_pinned[i] ? Role::is_pinned
                                                 : Role::bears);
    }
    input.bonds = with_supports(building.bonds, building.bodies, input.roles, setup.ground_level,
                                setup.touching());
    structure_.emplace(std::move(input), settings_.strength);
    for (size_t i = 0; i < structure_->bonds().size(); ++i) {
      const auto [a, b] = structure_->bonds()[i].pieces;
      if (b != fixed_piece && assembly.are_glued(a, b)) structure_->toughen(i, glue_strength);
    }
    steps_a_check_ =
        std::max(std::lround(load_time * setup.fall_time() / assembly.step_seconds()), 1L);
    set_strengths(assembly);
  }

  void before_step(Assembly& assembly) override {
    add_loads(assembly);
    follow_changes(assembly);
    if (assembly.steps_since(0) % steps_a_check_ == 0) check(assembly);
    hold_by_fibres(assembly);
  }

 private:
  void add_load(const Assembly& assembly, size_t piece, const Vec3& point, const Vec3& impulse) {
    if (structure_->section_of(piece) == Structure::no_section) return;
    const Quat back = ~Quat(assembly.placement(piece).rotation);
    const Vec3 at_rest = assembly.setup().building.bodies[piece].mass.center +
                         rotate(back, point - assembly.center(piece));
    loads_[piece].add(
        rotate(back, impulse) / (static_cast<double>(steps_a_check_) * assembly.step_seconds()),
        at_rest - structure_->origin());
  }

  void add_loads(Assembly& assembly) {
    const Setup& setup = assembly.setup();
    std::map<size_t, double> depths;
    for (const Load& load : assembly.world().loads()) {
      add_load(assembly, load.body.index, load.point, load.impulse);
      if (load.crush > 0) depths[load.body.index] = std::max(depths[load.body.index], load.crush);
    }
    for (const auto& [piece, velocity] : assembly.pushes())
      add_load(assembly, piece, assembly.center(piece), velocity * assembly.mass_of(piece));
    for (const auto& [piece, depth] : depths) {
      const double size = std::cbrt(setup.building.bodies[piece].mass.volume);
      if ((crushed_[piece] += depth) < crushed_depth * size) continue;
      assembly.release_together(std::array{static_cast<uint32_t>(piece)});
      assembly.ease_out(piece);
    }
  }

  /// Cuts the bonds between pieces that have been parted, and frees what then hangs on nothing.
  void follow_changes(Assembly& assembly) {
    if (assembly.changes() == changes_seen_) return;
    const auto group_of = [&](uint32_t piece) {
      return piece == fixed_piece || assembly.is_held(piece) ? ground_body
                                                             : assembly.carrier(piece);
    };
    std::vector<BodyId> groups;
    for (uint32_t i = 0; i < loads_.size(); ++i)
      groups.push_back(structure_->section_of(i) == Structure::no_section ? BodyId() : group_of(i));
    for (size_t i = 0; i < structure_->bonds().size(); ++i) {
      if (!structure_->is_whole(i)) continue;
      const auto [a, b] = structure_->bonds()[i].pieces;
      if (groups[a] != (b == fixed_piece ? ground_body : groups[b])) structure_->cut(i);
    }
    split(assembly);
  }

  void split(Assembly& assembly) {
    for (const std::vector<uint32_t>& part : structure_->split()) {
      const bool is_as_it_was =
          !assembly.is_held(part[0]) && assembly.company_of(part[0]) == part.size();
      if (!is_as_it_was) assembly.release_together(part);
      if (part.size() == 1) assembly.world().set_strength(BodyId(part[0]), std::nullopt);
    }
    changes_seen_ = assembly.changes();
  }

  void set_strengths(Assembly& assembly) {
    for (const Section& section : structure_->sections()) {
      for (const uint32_t piece : section.pieces)
        assembly.world().set_strength(
            BodyId(piece),
            structure_->crushing_force(piece) * (section.is_held ? 1 : std::sqrt(health_)));
    }
  }

  void check(Assembly& assembly) {
    if (settings_.until) {
      const double left =
          std::clamp((1 - assembly.stage_time() / *settings_.until) / fading_share, 0.0, 1.0);
      if (std::exchange(health_, left * left * left) != left * left * left) set_strengths(assembly);
    }
    const std::span<const Section> sections = structure_->sections();
    std::vector<std::vector<uint32_t>> broken(sections.size());
    parallel_for(sections.size(), 1, [&](size_t i) {
      const Section& section = sections[i];
      const auto is_loaded = [&](uint32_t piece) { return loads_[piece].force != Vec3(0); };
      if (section.pieces.empty() ||
          !(std::ranges::any_of(section.pieces, is_loaded) ||
            (section.is_held && (section.has_changed || is_first_check_))))
        return;
      const uint32_t piece = section.pieces[0];
      const Vec3 spin = rotate(~Quat(assembly.placement(piece).rotation), assembly.spin_of(piece));
      broken[i] = structure_->overloaded(i, loads_, spin, section.is_held ? 1 : health_);
    });
    is_first_check_ = false;
    std::ranges::fill(loads_, Wrench());
    for (const std::vector<uint32_t>& bonds : broken) {
      for (const uint32_t bond : bonds) snap(assembly.setup().building, bond);
    }
    for (size_t i = 0; health_ == 0 && i < structure_->bonds().size(); ++i) {
      if (!assembly.is_held(structure_->bonds()[i].pieces[0])) structure_->cut(i);
    }
    split(assembly);
  }

  void snap(const Building& building, size_t bond) {
    structure_->cut(bond);
    double stretch = std::numeric_limits<double>::infinity();
    for (const uint32_t piece : structure_->bonds()[bond].pieces) {
      if (piece != fixed_piece)
        stretch = std::min(stretch, traits_of(building.substances[piece].made_of).stretch);
    }
    if (stretch > 0) fibres_.push_back({bond, stretch});
  }

  /// They weaken as the crack opens and as time passes, so a beam bends and hangs before it parts.
  void hold_by_fibres(Assembly& assembly) {
    const Setup& setup = assembly.setup();
    std::erase_if(fibres_, [&](Fibres& fibres) {
      const Bond& bond = structure_->bonds()[fibres.bond];
      Tether tether{{ground_body, ground_body}};
      std::array<BodyId, 2> groups = tether.bodies;
      for (size_t side = 0; side < 2; ++side) {
        const uint32_t piece = bond.pieces.at(side);
        tether.points.at(side) = bond.center + structure_->origin();
        if (piece == fixed_piece) continue;
        tether.bodies.at(side) = BodyId(piece);
        if (!assembly.is_held(piece)) groups.at(side) = assembly.carrier(piece);
        tether.points.at(side) =
            place(tether.points.at(side), setup.building.bodies[piece].mass.center,
                  assembly.placement(piece));
      }
      if (groups[0] == groups[1]) return false;
      fibres.parted_at = fibres.parted_at.value_or(assembly.time());
      const double spent =
          (tether.points[0] - tether.points[1]).length() / (fibres.stretch * setup.piece_size) +
          (assembly.time() - *fibres.parted_at) / (fibres.stretch * fibre_time * setup.fall_time());
      if (spent >= 1) return true;
      tether.force = fibre_strength * health_ * structure_->strength_of(fibres.bond).tension *
                     bond.area * (1 - spent);
      assembly.world().tether(tether);
      return false;
    });
  }

  StructureSettings settings_;
  std::optional<Structure> structure_;
  std::vector<Wrench> loads_;    // by piece, since the last check
  std::vector<double> crushed_;  // m, by piece
  std::vector<Fibres> fibres_;
  double health_ = 1;  // the share of their strength that free sections have left
  long steps_a_check_ = 1;
  size_t changes_seen_ = 0;
  bool is_first_check_ = true;
};

}  // namespace

Settings settings_of(StructureSettings& structure) {
  using namespace codec;
  StrengthScales& strength = structure.strength;
  return {
      {"structure.on", structure.is_on, boolean(),
       "Bonds the pieces, so that they bear load. Bonded pieces move as one, and a bond breaks "
       "when its load is too much."},
      {"structure.strength", strength.weights, number(1, 1e6),
       "How many times its own weight the model bears. Less makes it give way sooner, and break "
       "into smaller parts."},
      {"structure.tension", strength.tension, number(0, 1e6),
       "Scales how much pull and bending a bond bears. 0 is dry stone, which may not stand."},
      {"structure.compression", strength.compression, number(1e-3, 1e6),
       "Scales how much pressure a bond or a piece bears. Less crushes more pieces where a section "
       "lands."},
      {"structure.shear", strength.shear, number(0, 1e6),
       "Scales how much sliding and twisting a bond bears."},
      {"structure.until", structure.until, or_none(number(1e-3, an_hour, seconds)),
       "Sections that have fallen grow weaker, and by this time they have come apart altogether. "
       "What still stands keeps its strength."},
  };
}

std::unique_ptr<Force> make_force(const StructureSettings& structure, const Setup& setup,
                                  Notes& /*notes*/) {
  return structure.is_on ? std::make_unique<Bearing>(structure, setup) : nullptr;
}

}  // namespace vatbake::sim
