// Skins and morph targets as FBX deformers.
#pragma once

#include "io/fbx/document.h"
#include "sim/scene/model.h"

namespace vatbake::io::fbx {

/// The mesh is in world space, on a node with no transform. `nodes` holds each node's object.
void add_skin(Document& document, const Mesh& mesh, const Skin& skin, std::span<const Id> nodes,
              Id mesh_node, Id geometry);

/// Gives each target's channel, whose DeformPercent a clip can key.
std::vector<Id> add_morphs(Document& document, const Mesh& mesh, std::span<const double> weights,
                           Id geometry);

}  // namespace vatbake::io::fbx
