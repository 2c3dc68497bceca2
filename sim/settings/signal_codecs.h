// The kinds of value that can change over time.
#pragma once

#include "sim/scene/signal.h"
#include "sim/settings/codecs.h"

namespace vatbake::codec {

inline constexpr double huge = 1e9;

[[nodiscard]] Codec<sim::Signal> number_signal(double low = -huge, double high = huge);
[[nodiscard]] Codec<sim::Signal> point_signal();
[[nodiscard]] Codec<sim::Signal> any_signal();
[[nodiscard]] Codec<sim::Curve> curve();

}  // namespace vatbake::codec
