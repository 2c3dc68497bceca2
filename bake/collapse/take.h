// A take that was approved: an earlier bake, whose motion is played back instead of simulated.
#pragma once

#include "bake/collapse/job.h"
#include "sim/chips/chips.h"

namespace vatbake::bake {

struct Take {
  std::string path;  // as it was given, for messages
  Bake bake;
  std::string version;                          // of the program that baked it
  std::map<std::string, std::string> settings;  // as its manifest records them: JSON, by key
  // Its columns are the pieces, then the chips, and then the props.
  size_t pieces = 0;
  size_t chips = 0;
};

/// Fails unless it is a sound, rigid bake that ends with columns for these props.
[[nodiscard]] Take read_take(const io::Path& path, const std::vector<std::string>& props,
                             io::Inputs& inputs, Notes& notes);

/// Gives the job the take's timing, floor and ending, and marks the edits that are in it already.
void adopt_settings(const Take& take, CollapseJob& job, Notes& notes);

/// Whether the job's pieces are the take's. If not, and only another version's way of cutting can
/// be the cause, the take's own will serve. Otherwise it fails, and says what differs.
[[nodiscard]] bool fits_take(const Take& take, CollapseJob job, const Pieces& pieces,
                             std::span<const Body> bodies);

[[nodiscard]] Pieces pieces_of_take(const Take& take, Notes& notes);

/// The take's own chips if the job asks for as many, and otherwise new ones.
[[nodiscard]] bool keeps_chips(const Take& take, size_t wanted);
[[nodiscard]] sim::Chips chips_of_take(const Take& take);

/// The columns of the pieces alone.
[[nodiscard]] sim::Outcome outcome_of_take(const Take& take, const StagedBuilding& staged,
                                           const sim::CollapseSettings& collapse, size_t events);

/// Adds the columns of the chips and of the props.
[[nodiscard]] sim::Outcome finish_take(sim::Outcome outcome, const Take& take,
                                       const sim::Chips& chips, bool are_kept,
                                       const Scenery& scenery, const sim::EndingSettings& ending);

}  // namespace vatbake::bake
