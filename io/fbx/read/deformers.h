// FBX's skins and blend shapes.
#pragma once

#include "io/fbx/read/polygons.h"

namespace vatbake::io::fbx {

/// One slider, which passes through one shape or several. Each shape is a morph target.
struct BlendChannel {
  const Element* element = nullptr;
  std::vector<const Element*> shapes;
  std::vector<double> full_at;  // the percentage at which each shape is whole
  double rest = 0;              // percent

  /// Adds each shape's weight. Past the outermost shapes, the change goes on at the same rate.
  void add_weights(double percent, std::vector<double>& weights) const;
};

/// The geometry that a node shows, or null.
[[nodiscard]] const Element* geometry_of(const Element& node);

[[nodiscard]] std::vector<BlendChannel> blend_channels(const Element& geometry);

/// `mesh` has the vertices of `polygons`.
void add_morphs(std::span<const BlendChannel> channels, const Polygons& polygons,
                const Scene& scene, Mesh& mesh);

/// Gives `mesh` its weights, if the geometry has a skin. A vertex with none follows `own_node`.
[[nodiscard]] std::optional<Skin> add_skin(const Element& geometry, const Polygons& polygons,
                                           const std::map<const Element*, size_t>& node_indices,
                                           size_t own_node, const Model& model, Import& import,
                                           Mesh& mesh);

}  // namespace vatbake::io::fbx
