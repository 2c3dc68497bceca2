// Every kind of node that the pose graph can have.
#pragma once

#include <variant>

#include "sim/bones/dynamics.h"
#include "sim/pose/aim.h"
#include "sim/pose/driven_bone.h"
#include "sim/pose/feet.h"
#include "sim/pose/ik.h"
#include "sim/pose/layers.h"
#include "sim/pose/look_at.h"
#include "sim/pose/modify_bone.h"
#include "sim/ragdoll/fall.h"

namespace vatbake::bake {

/// The first is what a node is if its job names no kind.
using NodeKind =
    std::variant<sim::Dynamics, sim::DrivenBone, sim::LookAt, sim::ModifyBone, sim::Layer,
                 sim::Blend, sim::Aim, sim::TwoBoneIk, sim::FootPlacement, sim::Ragdoll>;

[[nodiscard]] inline sim::NodeTraits traits_of(const NodeKind& kind) {
  return std::visit([]<class Node>(const Node&) { return Node::traits; }, kind);
}

}  // namespace vatbake::bake
