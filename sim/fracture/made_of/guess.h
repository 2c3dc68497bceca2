// Decides what each shell is made of: as the rules say, or else from names, transparency and shape.
#pragma once

#include <map>

#include "sim/core/notes.h"
#include "sim/fracture/made_of/rules.h"
#include "sim/fracture/shell/block.h"
#include "sim/scene/model.h"

namespace vatbake::sim {

class MadeOfGuesser {
 public:
  /// Both must outlive it.
  MadeOfGuesser(const MadeOfSettings& settings, const Palette& palette)
      : settings_(settings), palette_(palette) {}

  /// A number for each triangle. Neighbours whose numbers differ must not be in one shell, so that
  /// a pane that is welded into its frame, or a hoop into its barrel, can still come loose.
  [[nodiscard]] std::vector<uint8_t> separations(const BlockSource& source) const;

  /// Sets each shell's `made_of`.
  void decide(std::span<ClosedShell> shells, const BlockSource& source);

  /// For a piece that came cut.
  [[nodiscard]] MadeOf decide(const Part& piece);

  /// One note for each kind of guess.
  void report(Notes& notes) const;

 private:
  struct Guess {
    MadeOf kind;
    std::string reason;
  };

  [[nodiscard]] static std::optional<Guess> from_material(const Material& material);
  [[nodiscard]] static Guess guess_at(const Shell& shell, const std::string& node,
                                      const Material& material);
  MadeOf decide(const Shell& shell, const std::string& node, const Material& material);

  const MadeOfSettings& settings_;
  const Palette& palette_;
  std::map<std::tuple<std::string, MadeOf, std::string>, size_t>
      guesses_;  // by material, kind, reason
};

}  // namespace vatbake::sim
