// The keys of each kind of node, and of what surrounds the dynamics.
#pragma once

#include "bake/bones/job.h"

namespace vatbake::bake {

[[nodiscard]] Settings settings_of(sim::Dynamics& node);
[[nodiscard]] Settings settings_of(sim::DrivenBone& node);
[[nodiscard]] Settings settings_of(sim::LookAt& node);
[[nodiscard]] Settings settings_of(sim::ModifyBone& node);

[[nodiscard]] Settings collider_settings(sim::Collider& collider);
[[nodiscard]] Settings wind_settings(sim::Wind& wind);
[[nodiscard]] Settings solver_settings(sim::SolverSettings& solver);

}  // namespace vatbake::bake
