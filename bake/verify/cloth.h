// Judges what a bake records of its simulation of cloth.
#pragma once

#include "bake/verify/verdict.h"

namespace vatbake::bake {

[[nodiscard]] Check check_cloth(std::span<const sim::ClothReport> reports);

}  // namespace vatbake::bake
