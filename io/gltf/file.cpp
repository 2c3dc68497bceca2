#include "io/gltf/file.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "io/files/json.h"
#include "sim/core/limits.h"
#include "sim/core/names.h"

namespace vatbake::io {
namespace {

using Json = nlohmann::json;

constexpr size_t glb_header_size = 12;
constexpr size_t chunk_header_size = 8;
constexpr const char* meshopt = "EXT_meshopt_compression";

struct Chunks {
  std::string_view json;
  std::string_view binary;  // with its header
};

size_t word_at(std::string_view bytes, size_t at) {
  uint32_t word = 0;
  std::memcpy(&word, bytes.data() + at, sizeof word);
  return word;
}

Chunks split_chunks(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return {bytes};
  constexpr size_t start = glb_header_size + chunk_header_size;
  if (bytes.size() < start) throw damaged("its header is incomplete");
  if (word_at(bytes, 4) != 2) throw Error(Fault::input, "is not glTF 2.0. Export it as that.");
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
  return {bytes.substr(start, json_size), binary};
}

Bytes join_chunks(std::string json, std::string_view binary) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto word = [](size_t value) {
    const auto narrow = static_cast<uint32_t>(value);
    return std::string(reinterpret_cast<const char*>(&narrow), sizeof narrow);
  };
  const size_t size = glb_header_size + chunk_header_size + json.size() + binary.size();
  return ("glTF" + word(2) + word(size) + word(json.size()) + "JSON" + json).append(binary);
}

void check_required_extensions(const Json& json) {
  const std::array<std::string, 11> harmless_or_handled{"KHR_mesh_quantization",
                                                        meshopt,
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

/// tinygltf hands an image's bytes on without checking that its view lies in its buffer.
void check_views(const Json& json) {
  for (const Json& view : list_in(json, "bufferViews")) {
    const Json& buffer =
        checked_at(list_in(json, "buffers"), view.at("buffer").get<int>(), "buffer");
    if (view.value("byteOffset", 0.0) + view.at("byteLength").get<double>() >
        buffer.at("byteLength").get<double>()) {
      throw damaged("a buffer view runs past its buffer");
    }
  }
}

/// A meshopt file's target buffers have no data, which tinygltf refuses. This gives them a byte.
Json with_stand_in_buffers(Json json) {
  for (Json& buffer : json.at("buffers")) {
    if (buffer.value(Json::json_pointer("/extensions") / meshopt / "fallback", false)) {
      buffer = {{"byteLength", 1}, {"uri", "data:application/octet-stream;base64,AA=="}};
    }
  }
  return json;
}

std::vector<unsigned char> decompress(const Json& view, const tinygltf::Model& model) {
  const auto& source = checked_at(model.buffers, view.at("buffer").get<int>(), "buffer").data;
  const size_t start = view.value("byteOffset", 0U);
  const size_t size = view.at("byteLength").get<uint32_t>();
  const size_t count = view.at("count").get<uint32_t>();
  const size_t stride = view.at("byteStride").get<uint32_t>();
  const std::string mode = view.at("mode");
  const std::string filter = view.value("filter", "NONE");
  // meshoptimizer asserts on all of these.
  const bool sound_stride = mode == "TRIANGLES" || mode == "INDICES"
                                ? (stride == 2 || stride == 4) && filter == "NONE"
                                : stride % 4 == 0 && stride > 0 && stride <= 256;
  if (start + size > source.size() || !sound_stride || (mode == "TRIANGLES" && count % 3 != 0) ||
      (filter == "OCTAHEDRAL" && stride > 8) || (filter == "QUATERNION" && stride != 8)) {
    throw damaged("a compressed view is malformed");
  }
  enforce(file_limit, count * stride);
  std::vector<unsigned char> data(count * stride);
  auto* decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  if (decode(data.data(), count, stride, source.data() + start, size) != 0) {
    throw damaged("its meshopt data does not decode");
  }
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(data.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(data.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(data.data(), count, stride);
  return data;
}

void decompress_views(const Json& json, tinygltf::Model& model) {
  const auto extension = Json::json_pointer("/extensions") / meshopt;
  for (size_t i = 0; i < model.bufferViews.size(); ++i) {
    const Json& view = json.at("bufferViews").at(i);
    if (!view.contains(extension)) continue;
    tinygltf::Buffer buffer;
    buffer.data = decompress(view.at(extension), model);
    model.bufferViews[i].buffer = static_cast<int>(model.buffers.size());
    model.bufferViews[i].byteOffset = 0;
    model.buffers.push_back(std::move(buffer));
  }
}

tinygltf::Model parse(std::string_view bytes, Sidecars& sidecars) {
  tinygltf::TinyGLTF loader;
  const auto keep_bytes = [](tinygltf::Image* image, int, std::string*, std::string*, int, int,
                             const unsigned char* data, int size, void*) {
    image->image.assign(data, data + size);
    return true;
  };
  const auto locate = [](const std::string& reference, void* context) {
    return static_cast<Sidecars*>(context)->find(reference).value_or("").string();
  };
  loader.SetImageLoader(keep_bytes, nullptr);
  loader.SetFsCallbacks(
      {tinygltf::FileExists, locate, tinygltf::ReadWholeFile, nullptr, &sidecars});

  tinygltf::Model model;
  std::string error;
  std::string warning;
  const auto size = static_cast<unsigned>(bytes.size());
  const auto* binary = reinterpret_cast<const unsigned char*>(bytes.data());
  if (bytes.starts_with("glTF")
          ? loader.LoadBinaryFromMemory(&model, &error, &warning, binary, size)
          : loader.LoadASCIIFromString(&model, &error, &warning, bytes.data(), size, "")) {
    return model;
  }
  error.erase(std::min(error.find('\n'), error.size()));
  if (error.starts_with("File not found")) {
    throw Error(Fault::input, "needs {}, which is missing. Put it beside the model.",
                error.substr(error.find(':') + 2));
  }
  throw damaged(error.substr(0, error.find_last_not_of(". ") + 1));
}

}  // namespace

GltfFile load_gltf(Import& import) {
  const Chunks chunks = split_chunks(import.bytes);
  GltfFile file{parse_json(chunks.json, "glTF model")};
  const Json& json = file.json;
  if (!json.is_object() ||
      !json.value("/asset/version"_json_pointer, std::string()).starts_with("2")) {
    throw Error(Fault::input, "is not glTF 2.0. Export it as that.");
  }
  check_required_extensions(json);
  const Json& required = list_in(json, "extensionsRequired");
  file.draco = std::count(required.begin(), required.end(), "KHR_draco_mesh_compression") > 0;
  if (file.draco) return file;
  check_views(json);
  if (std::count(required.begin(), required.end(), meshopt) == 0) {
    file.model = parse(import.bytes, import.sidecars);
    return file;
  }
  const std::string patched = with_stand_in_buffers(json).dump();
  file.model =
      parse(chunks.binary.empty() ? patched : join_chunks(patched, chunks.binary), import.sidecars);
  decompress_views(json, file.model);
  return file;
}

}  // namespace vatbake::io
