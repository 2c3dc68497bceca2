// A glTF file with its buffers loaded and decompressed, and checked access to its numbers.
#pragma once

#include <tiny_gltf.h>

#include <nlohmann/json.hpp>
#include <vector>

#include "io/files/json.h"
#include "io/import/import.h"

namespace vatbake::io {

struct GltfFile {
  nlohmann::json json;        // as written, but that no view is compressed
  tinygltf::Model model;      // with no images and no animations
  std::vector<Bytes> images;  // each one's file, or nothing if it is missing
};

[[nodiscard]] GltfFile load_gltf(Import& import);

struct Chunks {
  std::string_view json;
  std::string_view binary;
};

/// A file that is no glb is all JSON.
[[nodiscard]] Chunks split_chunks(std::string_view bytes);

/// A glb of that JSON and that buffer, whose size is a multiple of four.
[[nodiscard]] Bytes join_chunks(std::string json, Bytes binary);

/// Runs `work`, and takes a JSON value of the wrong type for a damaged file.
template <class Work>
auto reporting_json_faults(Work work) {
  try {
    return work();
  } catch (const nlohmann::json::exception& error) {
    throw damaged(reason_of(error));
  }
}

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
