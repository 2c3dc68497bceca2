// A glTF file with its buffers loaded and decompressed, and checked access to its numbers.
#pragma once

#include <tiny_gltf.h>

#include <nlohmann/json.hpp>
#include <vector>

#include "io/import/import.h"

namespace vatbake::io {

struct GltfFile {
  nlohmann::json json;    // as written, for what tinygltf does not model
  tinygltf::Model model;  // images hold their files' bytes, undecoded
  bool draco = false;     // then `model` is empty, as tinygltf is built without Draco
};

[[nodiscard]] GltfFile load_gltf(Import& import);

/// An accessor's elements, `width` numbers each, with sparse entries and normalising applied.
struct Numbers {
  size_t width = 1;
  std::vector<double> values;

  [[nodiscard]] size_t count() const { return values.size() / width; }

  /// Components that the accessor lacks are 1, as for the alpha of an RGB colour.
  template <class Vector>
  [[nodiscard]] std::vector<Vector> as() const {
    std::vector<Vector> vectors(count(), Vector(1));
    for (size_t i = 0; i < vectors.size(); ++i) {
      for (size_t k = 0; k < std::min<size_t>(width, Vector::dimensions()); ++k) {
        vectors[i][static_cast<int>(k)] =
            static_cast<typename Vector::BaseType>(values[i * width + k]);
      }
    }
    return vectors;
  }
};

[[nodiscard]] Numbers read_accessor(const tinygltf::Model& model, int index);

}  // namespace vatbake::io
