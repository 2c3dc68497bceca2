// Bakes a draft: in memory, to be looked at, or to its files.
#pragma once

#include "bake/preview/show.h"
#include "bake/tune/draft.h"

namespace vatbake::bake {

struct Rehearsed {
  Show show;
  std::optional<Value> chosen;  // the settings, if the bake has filled some in
};

/// Writes no file.
[[nodiscard]] Rehearsed rehearse(const Draft& draft, const std::optional<Camera>& camera,
                                 Context& context);

/// As the shell would.
void perform(const Draft& draft, Context& context);

/// Bakes a collapse into a new folder within its output, and gives the draft that locks it.
[[nodiscard]] Draft lock_take(Draft draft, Context& context);

}  // namespace vatbake::bake
