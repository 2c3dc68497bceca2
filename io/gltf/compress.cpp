#include "io/gltf/compress.h"

#include <meshoptimizer.h>

#include <bit>
#include <cstring>

#include "io/gltf/buffers.h"
#include "io/gltf/writer.h"
#include "io/image/picture.h"
#include "sim/core/assert.h"

namespace vatbake::io {
namespace {

using Json = nlohmann::json;

constexpr double least_uv_steps = 2048;  // across an image
constexpr double steps_a_texel = 2;
constexpr double most_steps = 1 << 23;  // that the exponential filter's mantissa holds
constexpr float color_steps = 255;
constexpr float direction_steps = 1024;  // finer than is stored, and only to join vertices

/// The step of each attribute that has one, by its name in glTF.
using Steps = std::map<std::string, double>;

double uv_step(const Palette& palette, size_t set) {
  double steps = least_uv_steps;
  for (const Material& material : palette.materials) {
    for (const TextureMap& map : material.maps) {
      if (map.uv_set != set) continue;
      const double repeats = std::max(std::abs(map.scale.x), std::abs(map.scale.y));
      steps = std::max(steps, steps_a_texel * repeats * longer_side(palette.images[map.image]));
    }
  }
  return std::ldexp(1.0, -std::ilogb(steps));
}

template <class Vector>
void snap(std::vector<Vector>& values, double step) {
  for (Vector& value : values) {
    for (int i = 0; i < static_cast<int>(Vector::dimensions()); ++i)  // adding 0 turns -0 into 0
      value[i] = static_cast<typename Vector::BaseType>(std::round(value[i] / step) * step + 0.0);
  }
}

Mesh quantized(Mesh mesh, const Steps& steps) {
  if (steps.contains("POSITION")) snap(mesh.positions, steps.at("POSITION"));
  for (size_t set = 0; set < mesh.uv_sets.size(); ++set) {
    if (const auto step = steps.find(fmt::format("TEXCOORD_{}", set)); step != steps.end())
      snap(mesh.uv_sets[set], step->second);
  }
  snap(mesh.normals, 1 / direction_steps);
  snap(mesh.tangents, 1 / direction_steps);
  for (auto& colors : mesh.color_sets) snap(colors, 1 / color_steps);
  return without_repeated_vertices(mesh);
}

/// Both codecs store differences, which are least along strips.
Mesh in_strips(const Mesh& mesh) {
  Mesh whole;
  for (Mesh part : split_by_material(mesh)) {
    std::vector<uint32_t> indices;
    for (const Triangle& triangle : part.triangles)
      indices.insert(indices.end(), triangle.corners.begin(), triangle.corners.end());
    meshopt_optimizeVertexCacheStrip(indices.data(), indices.data(), indices.size(),
                                     part.positions.size());
    for (size_t i = 0; i < indices.size(); ++i)
      part.triangles[i / 3].corners.at(i % 3) = indices[i];
    append(whole, std::move(part));
  }
  return whole;
}

/// What the codec takes in.
struct Stream {
  Bytes bytes;
  size_t stride = 0;
  const char* filter = "NONE";
};

template <class Number>
std::vector<Number> numbers_in(std::string_view bytes) {
  std::vector<Number> numbers(bytes.size() / sizeof(Number));
  std::memcpy(numbers.data(), bytes.data(), bytes.size());
  return numbers;
}

/// All share one exponent. meshoptimizer's own encoder gives each vertex one, which opens seams.
Stream exponential(Stream floats, double step) {
  std::vector<uint32_t> words;
  for (const float value : numbers_in<float>(floats.bytes)) {
    if (std::abs(value / step) >= most_steps) return floats;
    words.push_back(static_cast<uint32_t>(std::ilogb(step)) << 24 |
                    (static_cast<uint32_t>(static_cast<int32_t>(value / step)) & 0xffffff));
  }
  std::memcpy(floats.bytes.data(), words.data(), floats.bytes.size());
  return {std::move(floats.bytes), floats.stride, "EXPONENTIAL"};
}

Stream octahedral(const Stream& floats, Json& accessor) {
  const std::vector<float> numbers = numbers_in<float>(floats.bytes);
  const size_t width = floats.stride / sizeof(float);
  std::vector<float> fours(numbers.size() / width * 4);
  for (size_t i = 0; i < numbers.size(); ++i) fours[i / width * 4 + i % width] = numbers[i];
  Stream stream{Bytes(fours.size(), '\0'), 4, "OCTAHEDRAL"};
  meshopt_encodeFilterOct(stream.bytes.data(), fours.size() / 4, 4, 8, fours.data());
  accessor.update({{"componentType", TINYGLTF_COMPONENT_TYPE_BYTE}, {"normalized", true}});
  return stream;
}

Stream color_bytes(Stream floats, Json& accessor) {
  Stream stream{{}, 4};
  for (const float value : numbers_in<float>(floats.bytes)) {
    if (value < 0 || value > 1) return floats;
    stream.bytes += static_cast<char>(static_cast<uint8_t>(std::round(value * color_steps)));
  }
  accessor.update({{"componentType", TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE}, {"normalized", true}});
  return stream;
}

/// Moves the views of a plain glb, one by one, into a new buffer.
class Compressor {
 public:
  explicit Compressor(const Chunks& plain) : json_(Json::parse(plain.json)), plain_(plain.binary) {}

  Bytes compressed(const Steps& steps) {
    for (const Json& mesh : list_in(json_, "meshes")) {
      for (const Json& primitive : mesh["primitives"]) {
        move_indices(json_["accessors"][primitive["indices"].get<size_t>()]);
        for (const auto& [name, index] : primitive["attributes"].items())
          move_attribute(name, json_["accessors"][index.get<size_t>()], steps);
      }
    }
    for (const Json& image : list_in(json_, "images"))
      view_of(image).update(stored(bytes_of(view_of(image))));
    json_["buffers"] = {{{"byteLength", packed_.size()}},
                        {{"byteLength", unpacked_size_},
                         {"extensions", {{meshopt_extension, {{"fallback", true}}}}}}};
    for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
      for (const char* name : {meshopt_extension, "KHR_mesh_quantization"})
        json_[list].push_back(name);
    }
    return join_chunks(json_.dump(), packed_);
  }

 private:
  Json& view_of(const Json& user) { return json_["bufferViews"][user["bufferView"].get<size_t>()]; }

  [[nodiscard]] std::string_view bytes_of(const Json& view) const {
    return plain_.substr(view.value("byteOffset", size_t{0}), view["byteLength"]);
  }

  Json stored(std::string_view bytes) {
    Json place{{"buffer", 0}, {"byteOffset", packed_.size()}, {"byteLength", bytes.size()}};
    packed_ += bytes;
    packed_.resize((packed_.size() + 3) / 4 * 4);
    return place;
  }

  void move_view(const Json& accessor, std::string_view code, size_t stride, Json how) {
    const size_t count = accessor["count"];
    how.update(stored(code));
    how.update({{"byteStride", stride}, {"count", count}});
    view_of(accessor).update({{"buffer", 1},
                              {"byteOffset", unpacked_size_},
                              {"byteLength", count * stride},
                              {"extensions", {{meshopt_extension, how}}}});
    unpacked_size_ += (count * stride + 3) / 4 * 4;
  }

  void move_indices(const Json& accessor) {
    const std::string_view bytes = bytes_of(view_of(accessor));
    const size_t stride = bytes.size() / accessor["count"].get<size_t>();
    const std::vector<uint16_t> shorts = numbers_in<uint16_t>(bytes);
    const std::vector<uint32_t> indices = stride == 2
                                              ? std::vector<uint32_t>(shorts.begin(), shorts.end())
                                              : numbers_in<uint32_t>(bytes);
    Bytes code(meshopt_encodeIndexBufferBound(indices.size(), indices.size()), '\0');
    code.resize(meshopt_encodeIndexBuffer(reinterpret_cast<uint8_t*>(code.data()), code.size(),
                                          indices.data(), indices.size()));
    move_view(accessor, code, stride, {{"mode", "TRIANGLES"}});
  }

  void move_attribute(const std::string& name, Json& accessor, const Steps& steps) {
    const size_t count = accessor["count"];
    const std::string_view bytes = bytes_of(view_of(accessor));
    Stream stream{Bytes(bytes), bytes.size() / count};
    if (steps.contains(name)) stream = exponential(std::move(stream), steps.at(name));
    if (name == "NORMAL" || name == "TANGENT") stream = octahedral(stream, accessor);
    if (name.starts_with("COLOR")) stream = color_bytes(std::move(stream), accessor);
    Bytes code(meshopt_encodeVertexBufferBound(count, stream.stride), '\0');
    code.resize(meshopt_encodeVertexBuffer(reinterpret_cast<uint8_t*>(code.data()), code.size(),
                                           stream.bytes.data(), count, stream.stride));
    move_view(accessor, code, stream.stride, {{"mode", "ATTRIBUTES"}, {"filter", stream.filter}});
    view_of(accessor)["byteStride"] = stream.stride;
  }

  Json json_;
  std::string_view plain_;
  Bytes packed_;
  size_t unpacked_size_ = 0;
};

}  // namespace

Bytes encode_compressed_glb(Model model, const Quantization& quantization) {
  VATBAKE_ASSERT(model.skins.empty() && model.clips.empty());
  // The extension asks for these versions, and the library's defaults differ by release.
  [[maybe_unused]] static const bool are_set = [] {
    meshopt_encodeVertexVersion(0);
    meshopt_encodeIndexVersion(1);
    return true;
  }();
  Steps steps;
  if (quantization.position_step > 0) steps["POSITION"] = quantization.position_step;
  for (size_t set = 0; set < model.meshes.at(0).uv_sets.size(); ++set) {
    if (std::ranges::count(quantization.exact_uv_sets, set) == 0)
      steps[fmt::format("TEXCOORD_{}", set)] = uv_step(model.palette, set);
  }
  for (Mesh& mesh : model.meshes) mesh = in_strips(quantized(std::move(mesh), steps));
  const Bytes plain = encode_glb(model);
  return Compressor(split_chunks(plain)).compressed(steps);
}

}  // namespace vatbake::io
