// The one packer: pieces and their Motion to a merged mesh and textures.
#pragma once

#include "bake/format/bake.h"
#include "sim/scene/model.h"

namespace vatbake::bake {

struct PackSettings {
  TextureSettings texture;
  size_t lookup_uv = 1;  // the source's sets from here on move up by one
};

[[nodiscard]] sim::Backdrop moved_by(sim::Backdrop backdrop, const Vec3& move);

/// `backdrop` is in the pieces' space, and moves with them if they lie far from the origin.
[[nodiscard]] Bake pack(std::vector<Part> pieces, Palette palette, const Motion& motion,
                        sim::Backdrop backdrop, const PackSettings& settings);

/// A mesh at rest whose joints are columns of a Motion. Only in bone mode may a vertex have
/// several.
struct Followers {
  Mode mode = Mode::rigid;
  Mesh mesh;
  Palette palette;
  std::vector<std::string> names;  // of the columns, or none
};

/// `more` has further meshes that follow the same columns.
[[nodiscard]] Bake pack(Followers followers, const Motion& motion, sim::Backdrop backdrop,
                        const PackSettings& settings, std::vector<Followers> more = {});

}  // namespace vatbake::bake
