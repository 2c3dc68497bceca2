// Root motion in a pack: what is taken out of the clips, and what the manifest says of it.
#pragma once

#include "sim/pose/root_motion.h"
#include "sim/sample/timeline.h"

namespace vatbake::bake {

class ClipTravels {
 public:
  /// Measures each of the model's clips, and takes its travel out if that is the choice. A model
  /// with no skin is taken to be scenery, unless there is a choice.
  ClipTravels(Model& model, const std::optional<sim::RootMotion>& choice);
  ClipTravels(const ClipTravels&) = delete;
  ClipTravels& operator=(const ClipTravels&) = delete;

  /// The timeline must have the model's clips, in order.
  void record(sim::Timeline& timeline, Notes& notes) const;

 private:
  std::optional<sim::RootMotion> choice_;
  sim::Rig rig_;
  std::vector<sim::RootPath> paths_;
};

}  // namespace vatbake::bake
