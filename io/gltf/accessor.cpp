#include <algorithm>
#include <cstring>
#include <limits>

#include "io/gltf/file.h"
#include "sim/core/limits.h"

namespace vatbake::io {
namespace {

/// Where a run of elements is stored, and how.
struct Run {
  int view = -1;
  size_t offset = 0;
  size_t count = 0;
  size_t width = 1;
  int component_type = 0;
  bool normalized = false;
};

template <class Number>
std::vector<double> read_as(const tinygltf::Model& model, const Run& run) {
  const tinygltf::BufferView& view = checked_at(model.bufferViews, run.view, "buffer view");
  const auto& data = checked_at(model.buffers, view.buffer, "buffer").data;
  const size_t size = run.width * sizeof(Number);
  const size_t stride = view.byteStride > 0 ? view.byteStride : size;
  if (run.count == 0) return {};
  if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset ||
      run.offset > view.byteLength || run.count > view.byteLength ||
      run.offset + (run.count - 1) * stride + size > view.byteLength) {
    throw damaged("an accessor runs past its data");
  }
  const unsigned char* first = data.data() + view.byteOffset + run.offset;
  std::vector<double> values(run.count * run.width);
  for (size_t i = 0; i < run.count; ++i) {
    for (size_t k = 0; k < run.width; ++k) {
      Number number{};
      std::memcpy(&number, first + i * stride + k * sizeof number, sizeof number);
      const auto value = static_cast<double>(number);
      values[i * run.width + k] = run.normalized && std::is_integral_v<Number>
                                      ? std::max(value / std::numeric_limits<Number>::max(), -1.0)
                                      : value;
    }
  }
  return values;
}

std::vector<double> read_run(const tinygltf::Model& model, const Run& run) {
  switch (run.component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return read_as<int8_t>(model, run);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return read_as<uint8_t>(model, run);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return read_as<int16_t>(model, run);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return read_as<uint16_t>(model, run);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return read_as<uint32_t>(model, run);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return read_as<float>(model, run);
    default:
      throw damaged("an accessor has an unknown component type");
  }
}

void apply_sparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor,
                  Numbers& numbers) {
  const auto& sparse = accessor.sparse;
  const auto count = static_cast<size_t>(sparse.count);
  const std::vector<double> indices =
      read_run(model, {sparse.indices.bufferView, static_cast<size_t>(sparse.indices.byteOffset),
                       count, 1, sparse.indices.componentType});
  const std::vector<double> values =
      read_run(model, {sparse.values.bufferView, static_cast<size_t>(sparse.values.byteOffset),
                       count, numbers.width, accessor.componentType, accessor.normalized});
  for (size_t i = 0; i < count; ++i) {
    if (!(indices[i] >= 0 && indices[i] < static_cast<double>(numbers.count()))) {
      throw damaged("a sparse accessor's index is out of range");
    }
    std::copy_n(&values[i * numbers.width], numbers.width,
                &numbers.values[static_cast<size_t>(indices[i]) * numbers.width]);
  }
}

}  // namespace

Numbers read_accessor(const tinygltf::Model& model, int index) {
  const tinygltf::Accessor& accessor = checked_at(model.accessors, index, "accessor");
  enforce(triangle_limit, accessor.count / 3);
  const int width = tinygltf::GetNumComponentsInType(static_cast<uint32_t>(accessor.type));
  Numbers numbers{static_cast<size_t>(width)};
  if (accessor.bufferView < 0) {
    numbers.values.resize(accessor.count * numbers.width);
  } else {
    numbers.values = read_run(model, {accessor.bufferView, accessor.byteOffset, accessor.count,
                                      numbers.width, accessor.componentType, accessor.normalized});
  }
  if (accessor.sparse.isSparse) apply_sparse(model, accessor, numbers);
  return numbers;
}

}  // namespace vatbake::io
