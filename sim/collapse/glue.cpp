#include "sim/collapse/glue.h"

#include "sim/settings/codecs.h"
#include "sim/structure/chunks.h"

namespace vatbake::sim {
namespace {

class Glue : public Force {
 public:
  explicit Glue(const GlueSettings& glue) : glue_(glue) {}

  void start(Assembly& assembly) override {
    const Setup& setup = assembly.setup();
    const std::span<const Body> bodies = setup.building.bodies;
    std::vector<bool> stays_out = setup.is_pinned;
    for (size_t i = 0; i < stays_out.size(); ++i)
      stays_out[i] = stays_out[i] || setup.building.substances[i].is_soft;
    for (std::vector<uint32_t>& pieces : chunks_of(bodies, neighbours_of(bodies, setup.touching()),
                                                   stays_out, glue_.size, setup.seed))
      assembly.glue(std::move(pieces), glue_.strength);
  }

  void before_step(Assembly& assembly) override {
    if (!glue_.until || assembly.time() < *glue_.until) return;
    for (size_t i = 0; i < assembly.setup().pieces(); ++i)
      assembly.strike(i, std::numeric_limits<double>::infinity());
  }

  [[nodiscard]] std::optional<double> least_impact() const override { return glue_.strength; }

  void on_impact(Assembly& assembly, const Impact& impact) override {
    for (const BodyId body : impact.bodies) {
      if (const auto piece = assembly.piece_of(body)) assembly.strike(*piece, impact.speed);
    }
  }

 private:
  GlueSettings glue_;
};

}  // namespace

Settings settings_of(GlueSettings& glue) {
  using namespace codec;
  return {
      {"glue.size", glue.size, whole<size_t>(1, 1000),
       "Glues pieces into chunks of up to this many, which fall as one. 1 is no glue."},
      {"glue.strength", glue.strength, number(0, 1e4, metres_a_second),
       "An impact or a blast that is faster than this breaks a glued chunk into its pieces."},
      {"glue.until", glue.until, or_none(number(0, an_hour, seconds)),
       "From this time on, every freed chunk breaks into its pieces, even with no impact."},
  };
}

std::unique_ptr<Force> make_force(const GlueSettings& glue, const Setup& /*setup*/,
                                  Notes& /*notes*/) {
  return glue.size > 1 ? std::make_unique<Glue>(glue) : nullptr;
}

}  // namespace vatbake::sim
