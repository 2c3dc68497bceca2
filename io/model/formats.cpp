#include "io/model/formats.h"

#include <algorithm>

#include "io/assimp/reader.h"
#include "io/fbx/read/reader.h"
#include "io/gltf/reader.h"
#include "io/obj/reader.h"

namespace vatbake::io {
namespace {

/// A file is of a format if it starts with the signature, or has one of the extensions.
struct InputFormat {
  std::string_view signature;
  std::array<std::string_view, 3> extensions;
  ModelFile (*read)(Import&);

  [[nodiscard]] bool fits(const Import& import) const {
    return (!signature.empty() && import.bytes.starts_with(signature)) ||
           (!import.extension.empty() && std::ranges::count(extensions, import.extension) > 0);
  }
};

ModelFile refuse_lfs_pointer(Import& /*import*/) {
  throw Error(Fault::input, "is a Git LFS pointer, not the model. Run git lfs pull.");
}

ModelFile refuse_blend(Import& /*import*/) {
  throw Error(Fault::input, "is a Blender file, which only Blender reads. Export glb or FBX.");
}

/// The first that fits is used. Anything else goes to Assimp as it is.
constexpr std::array input_formats{
    InputFormat{"version https://git-lfs", {}, refuse_lfs_pointer},
    InputFormat{"BLENDER", {".blend"}, refuse_blend},
    InputFormat{"glTF", {".gltf", ".glb", ".vrm"}, read_gltf},
    InputFormat{"Kaydara FBX", {".fbx"}, read_fbx},
    InputFormat{"; FBX", {}, read_fbx},
    InputFormat{"", {".obj"}, read_obj},
};

}  // namespace

ModelFile read_any_format(Import& import) {
  for (const InputFormat& format : input_formats) {
    if (format.fits(import)) return format.read(import);
  }
  return read_with_assimp(import);
}

}  // namespace vatbake::io
