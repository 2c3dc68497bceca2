// The keys of each kind of node, and of what surrounds the dynamics.
#pragma once

#include "bake/bones/job.h"

namespace vatbake::bake {

[[nodiscard]] Settings settings_of(sim::Dynamics& node);
[[nodiscard]] Settings settings_of(sim::DrivenBone& node);
[[nodiscard]] Settings settings_of(sim::LookAt& node);
[[nodiscard]] Settings settings_of(sim::ModifyBone& node);
[[nodiscard]] Settings settings_of(sim::Layer& node);
[[nodiscard]] Settings settings_of(sim::Blend& node);
[[nodiscard]] Settings settings_of(sim::Aim& node);
[[nodiscard]] Settings settings_of(sim::TwoBoneIk& node);
[[nodiscard]] Settings settings_of(sim::FootPlacement& node);
[[nodiscard]] Settings settings_of(sim::Ragdoll& node);

[[nodiscard]] Settings parameter_settings(Parameter& parameter);
[[nodiscard]] Settings collider_settings(sim::Collider& collider);
[[nodiscard]] Settings wind_settings(sim::Wind& wind);
[[nodiscard]] Settings solver_settings(sim::SolverSettings& solver);

}  // namespace vatbake::bake
