#include "io/gltf/file.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "io/files/json.h"
#include "io/gltf/buffers.h"
#include "io/gltf/draco.h"
#include "sim/core/limits.h"
#include "sim/core/names.h"

namespace vatbake::io {
namespace {

using Json = nlohmann::json;

constexpr size_t glb_header_size = 12;
constexpr size_t chunk_header_size = 8;

size_t word_at(std::string_view bytes, size_t at) {
  uint32_t word = 0;
  std::memcpy(&word, bytes.data() + at, sizeof word);
  return word;
}

Error wrong_version(bool is_first) {
  return {Fault::input, "is {}not glTF 2.0. Export it as that.", is_first ? "glTF 1.0, and " : ""};
}

void check_required_extensions(const Json& json) {
  const std::array<std::string, 11> harmless_or_handled{"KHR_mesh_quantization",
                                                        "EXT_meshopt_compression",
                                                        "KHR_draco_mesh_compression",
                                                        "EXT_mesh_gpu_instancing",
                                                        "KHR_materials_*",
                                                        "KHR_texture_*",
                                                        "EXT_texture_webp",
                                                        "KHR_lights_punctual",
                                                        "VRM*",
                                                        "KHR_animation_pointer",
                                                        "KHR_xmp*"};
  for (const Json& name : list_in(json, "extensionsRequired")) {
    if (matches_any(harmless_or_handled, name.get<std::string>())) continue;
    throw Error(Fault::input,
                "needs the extension {}, which vatbake does not read. Export without it.",
                name.dump());
  }
}

/// tinygltf is given no buffers, images or animations, which are read here.
tinygltf::Model parse(Json json, std::vector<tinygltf::Buffer> buffers) {
  for (const char* key : {"buffers", "images", "animations"}) json.erase(key);
  decompress_draco(json, buffers);
  const std::string text = json.dump();
  tinygltf::Model model;
  std::string error;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, text.data(),
                                                static_cast<unsigned>(text.size()), "")) {
    error.erase(std::min(error.find('\n'), error.size()));
    throw damaged(error.substr(0, error.find_last_not_of(". ") + 1));
  }
  model.buffers = std::move(buffers);
  return model;
}

/// tinygltf follows the indices of accessors and views without checking all of them.
void check_indices(const Json& json, std::span<const tinygltf::Buffer> buffers) {
  for (const Json& view : list_in(json, "bufferViews")) std::ignore = bytes_of_view(view, buffers);
  for (const Json& accessor : list_in(json, "accessors")) {
    if (accessor.contains("bufferView"))
      checked_at(list_in(json, "bufferViews"), accessor["bufferView"].get<int>(), "buffer view");
  }
}

}  // namespace

Chunks split_chunks(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return {bytes};
  constexpr size_t start = glb_header_size + chunk_header_size;
  if (bytes.size() < start) throw damaged("its header is incomplete");
  if (word_at(bytes, 4) != 2) throw wrong_version(word_at(bytes, 4) == 1);
  const size_t size = word_at(bytes, 8);
  const size_t json_size = word_at(bytes, glb_header_size);
  if (size > bytes.size() || start + json_size > size) {
    throw damaged(fmt::format("it has {} bytes and should have {}", bytes.size(),
                              std::max(size, start + json_size)));
  }
  const std::string_view binary = bytes.substr(start + json_size, size - start - json_size);
  if (!binary.empty() && (binary.size() < chunk_header_size ||
                          word_at(binary, 0) > binary.size() - chunk_header_size)) {
    throw damaged("its binary chunk is incomplete");
  }
  return {bytes.substr(start, json_size),
          binary.empty() ? binary : binary.substr(chunk_header_size, word_at(binary, 0))};
}

Bytes join_chunks(std::string json, Bytes binary) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto word = [](size_t value) {
    const auto narrow = static_cast<uint32_t>(value);
    return std::string(reinterpret_cast<const char*>(&narrow), sizeof narrow);
  };
  const std::string binary_header = binary.empty() ? "" : word(binary.size()) + "BIN" + '\0';
  const size_t size =
      glb_header_size + chunk_header_size + json.size() + binary_header.size() + binary.size();
  enforce(file_limit, size, Fault::output);
  binary.insert(0,
                "glTF" + word(2) + word(size) + word(json.size()) + "JSON" + json + binary_header);
  return binary;
}

GltfFile load_gltf(Import& import) {
  const Chunks chunks = split_chunks(import.bytes);
  GltfFile file{parse_json(chunks.json, "glTF model")};
  Json& json = file.json;
  const Json version =
      json.is_object() ? json.value("/asset/version"_json_pointer, Json()) : Json();
  if (!version.is_string() || !version.get<std::string>().starts_with("2")) {
    throw wrong_version(version == 1 || version.dump().starts_with("\"1") ||
                        (json.is_object() && json.value("meshes", Json()).is_object()));
  }
  check_required_extensions(json);
  std::vector<tinygltf::Buffer> buffers = load_buffers(json, chunks.binary, import.sidecars);
  decompress_meshopt(json, buffers);
  check_indices(json, buffers);
  for (const Json& image : list_in(json, "images")) {
    file.images.push_back(
        image.contains("bufferView")
            ? Bytes(bytes_of_view(checked_at(list_in(json, "bufferViews"),
                                             image["bufferView"].get<int>(), "buffer view"),
                                  buffers))
            : bytes_at(image.value("uri", ""), import.sidecars));
  }
  file.model = parse(json, std::move(buffers));
  return file;
}

}  // namespace vatbake::io
