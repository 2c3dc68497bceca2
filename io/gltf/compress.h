// A static model as a glb with EXT_meshopt_compression.
#pragma once

#include "io/files/files.h"
#include "sim/scene/model.h"

namespace vatbake::io {

struct Quantization {
  double position_step = 0;  // m, a power of two; 0 keeps positions exact
  std::vector<size_t> exact_uv_sets;
};

/// Positions and UVs stay floats in the model's own units, so that no node or material has to undo
/// a scale. Equal positions stay equal. Vertices and triangles change their order.
[[nodiscard]] Bytes encode_compressed_glb(Model model, const Quantization& quantization);

}  // namespace vatbake::io
