// A bake in memory, just as its files hold it, and its playback on the CPU.
#pragma once

#include <vector>

#include "bake/format/manifest.h"
#include "io/image/exr.h"
#include "sim/geometry/slabs.h"
#include "sim/scene/event.h"
#include "sim/scene/material.h"
#include "sim/scene/mesh.h"
#include "sim/scene/motion.h"

namespace vatbake::bake {

/// All that stands and lies in the last frame, for a game to keep in place of the bake.
struct Rubble {
  Mesh mesh;  // its lookups name piece 0, so the bake's materials show it unmoved at time 0
  std::vector<Mesh> hulls;
};

/// A simpler mesh that plays from the same textures, with the same materials.
struct Lod {
  Mesh mesh;
  double distance = 0;  // m, from the camera, beyond which it takes over
};

struct ColumnRange {
  size_t first = 0;
  size_t count = 0;

  [[nodiscard]] bool holds(size_t column) const {
    return column >= first && column < first + count;
  }
};

struct Bake {
  Manifest manifest;
  Mesh mesh;
  Palette palette;
  io::Texture position;
  io::Texture rotation;
  io::Texture pieces;
  io::Texture scale;               // empty unless a scale is uneven
  std::vector<Model> more_meshes;  // in bone mode, those that share the textures: one mesh each
  std::vector<Event> events;
  Rubble rubble;  // empty unless it was asked for
  std::vector<Lod> lods;
  ColumnRange chips;  // of a bake that is being made
};

/// One of a bake's textures. An optional one has no texels where it is not needed.
struct TextureRole {
  const char* name;  // in the manifest's `files`, and at the end of its file's name
  io::Texture Bake::*texture;
  size_t texels_a_frame;  // for each piece; 0 if it holds one in all
  bool is_optional = false;

  [[nodiscard]] size_t frames(const Layout& layout) const {
    return std::max<size_t>(texels_a_frame * layout.frames, 1);
  }
  [[nodiscard]] Texel image_size(const Layout& layout) const {
    return layout.image_size(frames(layout));
  }
};

inline constexpr std::array texture_roles{
    TextureRole{"position", &Bake::position, 1}, TextureRole{"rotation", &Bake::rotation, 1},
    TextureRole{"pieces", &Bake::pieces, 0}, TextureRole{"scale", &Bake::scale, 2, true}};

/// `NAME_ROLE` and the encoding's extension.
[[nodiscard]] std::string texture_file_name(std::string_view name, const TextureRole& role,
                                            Precision precision);

/// Calls `visit` with each column that a vertex follows, and its weight.
template <class Visit>
void for_each_column(const Manifest& manifest, const Mesh& mesh, size_t vertex, Visit visit) {
  const Vec2f& lookup = mesh.uv_sets[manifest.lookup_uv][vertex];
  if (manifest.mode != Mode::bone) return visit(piece_of(lookup).value(), 1.0);
  for (const auto& [bone, weight] :
       weights_of(lookup, mesh.uv_sets[manifest.lookup_uv + 1][vertex])) {
    if (weight > 0) visit(bone, weight);
  }
}

/// Of a rigid bake's mesh.
[[nodiscard]] std::vector<uint32_t> pieces_of_triangles(const Mesh& mesh, const Manifest& manifest);

/// Those that it uses, in the order of its primitives.
[[nodiscard]] std::vector<uint32_t> materials_of(const Mesh& mesh);

[[nodiscard]] Vec3 pivot_of(const Bake& bake, size_t piece);

/// The last frame up to which the piece is at rest, as stored: -1 if it starts elsewhere.
[[nodiscard]] float rest_frame_of(const Bake& bake, size_t piece);

/// The texels as stored, so the quaternion is not normalised.
[[nodiscard]] Placement stored_placement(const Bake& bake, size_t piece, size_t frame);

/// What a shader computes. `frame` may be fractional, and must lie within the clip.
[[nodiscard]] Placement play(const Bake& bake, size_t piece, double frame);

/// What a piece is stretched by, before it is scaled and turned.
[[nodiscard]] Mat3 play_stretch(const Bake& bake, size_t piece, double frame);

/// Where a point that follows the piece is in that frame.
[[nodiscard]] Vec3 played(const Bake& bake, size_t piece, size_t frame, const Vec3& point);

/// No length grows by more than this factor in any frame. At least 1.
[[nodiscard]] double largest_scale(const Bake& bake);

[[nodiscard]] bool is_at_rest(const Bake& bake, size_t piece, size_t frame);

/// The mesh in that frame. Every vertex must belong to a piece.
[[nodiscard]] Mesh posed_mesh(const Bake& bake, double frame);

/// A piece's distinct vertices, less its pivot.
struct Outline {
  std::vector<Vec3> points;
  double radius = 0;
};

/// Every vertex must belong to a piece.
[[nodiscard]] std::vector<Outline> outlines_of(const Bake& bake);

/// Of each piece of a rigid bake, in that frame. Empty for one that has shrunk to nothing.
[[nodiscard]] std::vector<Slabs> slabs_in(const Bake& bake, size_t frame);

/// Holds every vertex in every frame. With `padding` it holds them between frames too, and after
/// an engine has rounded the textures to half.
[[nodiscard]] Box3 played_bounds(const Bake& bake, bool padding);

}  // namespace vatbake::bake
