// `verify --against`: whether two bakes play alike, however they are laid out.
#pragma once

#include "bake/verify/verdict.h"

namespace vatbake::bake {

struct Comparison {
  Check check;
  std::optional<double> distance;  // m, the furthest apart; none if they differ in form
};

/// Both are manifests of sound bakes. `tolerance` is in metres.
[[nodiscard]] Comparison compare_bakes(const io::Path& ours, const io::Path& theirs,
                                       double tolerance);

/// The manifest in `other` to compare with: its only one, or the one of the same name.
[[nodiscard]] io::Path counterpart_of(const io::Path& manifest, const io::Path& other);

}  // namespace vatbake::bake
