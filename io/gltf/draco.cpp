#include "io/gltf/draco.h"

#include <draco/compression/decode.h>

#include "io/gltf/buffers.h"
#include "sim/core/limits.h"

namespace vatbake::io {
namespace {

using Json = nlohmann::json;

struct PlainAccessors {
  Json& json;
  std::vector<tinygltf::Buffer>& buffers;

  template <class Number>
  size_t add(const std::vector<Number>& numbers, size_t width, int component_type) {
    const auto* first = reinterpret_cast<const unsigned char*>(numbers.data());
    const size_t size = numbers.size() * sizeof(Number);
    buffers.emplace_back().data.assign(first, first + size);
    json["bufferViews"].push_back({{"buffer", buffers.size() - 1}, {"byteLength", size}});
    json["accessors"].push_back({{"bufferView", json["bufferViews"].size() - 1},
                                 {"componentType", component_type},
                                 {"count", numbers.size() / width},
                                 {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)}});
    return json["accessors"].size() - 1;
  }
};

/// What a whole number of the accessor's type is divided by.
float full_scale(const Json& accessor) {
  if (!accessor.value("normalized", false)) return 1;
  const std::map<int, float> largest{{TINYGLTF_COMPONENT_TYPE_BYTE, INT8_MAX},
                                     {TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, UINT8_MAX},
                                     {TINYGLTF_COMPONENT_TYPE_SHORT, INT16_MAX},
                                     {TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, UINT16_MAX}};
  const auto found = largest.find(accessor.value("componentType", 0));
  return found == largest.end() ? 1 : found->second;
}

std::vector<float> floats_in(const draco::Mesh& mesh, const draco::PointAttribute& attribute,
                             const Json& accessor) {
  // Draco divides by itself only if the encoder marked the attribute as normalised.
  const bool is_scaled = attribute.normalized() || attribute.data_type() == draco::DT_FLOAT32;
  const float divisor = is_scaled ? 1 : full_scale(accessor);
  const size_t width = attribute.num_components();
  std::vector<float> numbers(mesh.num_points() * width);
  for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
    if (!attribute.ConvertValue(attribute.mapped_index(point), &numbers[point.value() * width]))
      throw damaged("its Draco data does not decode");
  }
  for (float& number : numbers) number /= divisor;
  return numbers;
}

void decompress_primitive(Json& primitive, const Json& extension, PlainAccessors& plain) {
  const std::string_view bytes =
      bytes_of_view(checked_at(plain.json.at("bufferViews"), extension.at("bufferView").get<int>(),
                               "buffer view"),
                    plain.buffers);
  draco::DecoderBuffer input;
  input.Init(bytes.data(), bytes.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&input);
  if (!decoded.ok()) throw damaged("its Draco data does not decode");
  const draco::Mesh& mesh = *decoded.value();
  enforce(triangle_limit, mesh.num_faces());
  std::vector<uint32_t> indices;
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face)) indices.push_back(corner.value());
  }
  primitive["indices"] = plain.add(indices, 1, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
  primitive["mode"] = TINYGLTF_MODE_TRIANGLES;
  for (const auto& [name, id] : extension.at("attributes").items()) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id.get<uint32_t>());
    if (attribute == nullptr) throw damaged("its Draco data lacks an attribute");
    if (attribute->num_components() < 1 || attribute->num_components() > 4) continue;
    Json& index = primitive.at("attributes").at(name);
    const Json& accessor = checked_at(plain.json.at("accessors"), index.get<int>(), "accessor");
    index = plain.add(floats_in(mesh, *attribute, accessor), attribute->num_components(),
                      TINYGLTF_COMPONENT_TYPE_FLOAT);
  }
}

}  // namespace

void decompress_draco(Json& json, std::vector<tinygltf::Buffer>& buffers) {
  if (!json.contains("meshes")) return;
  const auto where = "/extensions/KHR_draco_mesh_compression"_json_pointer;
  PlainAccessors plain{json, buffers};
  for (Json& mesh : json["meshes"]) {
    for (Json& primitive : mesh["primitives"]) {
      if (!primitive.contains(where)) continue;
      decompress_primitive(primitive, primitive[where], plain);
      primitive.erase("extensions");
    }
  }
}

}  // namespace vatbake::io
