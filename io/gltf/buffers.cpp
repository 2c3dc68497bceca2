#include "io/gltf/buffers.h"

#include <meshoptimizer.h>

#include <charconv>

#include "io/files/base64.h"
#include "io/files/json.h"
#include "sim/core/limits.h"

namespace vatbake::io {
namespace {

using Json = nlohmann::json;

std::vector<unsigned char> decompressed(const Json& view,
                                        std::span<const tinygltf::Buffer> buffers) {
  const std::string_view source = bytes_of_view(view, buffers);
  const size_t count = view.at("count").get<uint32_t>();
  const size_t stride = view.at("byteStride").get<uint32_t>();
  const std::string mode = view.at("mode");
  const std::string filter = view.value("filter", "NONE");
  // meshoptimizer asserts on all of these.
  const bool sound_stride = mode == "TRIANGLES" || mode == "INDICES"
                                ? (stride == 2 || stride == 4) && filter == "NONE"
                                : stride % 4 == 0 && stride > 0 && stride <= 256;
  if (!sound_stride || (mode == "TRIANGLES" && count % 3 != 0) ||
      (filter == "OCTAHEDRAL" && stride > 8) || (filter == "QUATERNION" && stride != 8)) {
    throw damaged("a compressed view is malformed");
  }
  enforce(file_limit, count * stride);
  std::vector<unsigned char> data(count * stride);
  auto* decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  if (decode(data.data(), count, stride, reinterpret_cast<const unsigned char*>(source.data()),
             source.size()) != 0) {
    throw damaged("its meshopt data does not decode");
  }
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(data.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(data.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(data.data(), count, stride);
  return data;
}

}  // namespace

std::string file_name_in(std::string_view uri) {
  std::string name;
  for (size_t i = 0; i < uri.size(); ++i) {
    uint8_t code = 0;
    const bool is_escape =
        uri[i] == '%' && i + 2 < uri.size() &&
        std::from_chars(&uri[i + 1], &uri[i + 2] + 1, code, 16).ptr == &uri[i + 2] + 1;
    name += is_escape ? static_cast<char>(code) : uri[i];
    i += is_escape ? 2 : 0;
  }
  return name;
}

Bytes bytes_at(const std::string& uri, const Sidecars& sidecars) {
  if (uri.starts_with("data:")) return from_base64(std::string_view(uri).substr(uri.find(',') + 1));
  Bytes bytes = sidecars.read(file_name_in(uri));
  // A plus is itself in a URI, but some exporters write one for a space.
  std::string spaced = uri;
  std::ranges::replace(spaced, '+', ' ');
  return bytes.empty() && spaced != uri ? sidecars.read(file_name_in(spaced)) : bytes;
}

std::vector<tinygltf::Buffer> load_buffers(const Json& json, std::string_view binary,
                                           const Sidecars& sidecars) {
  std::vector<tinygltf::Buffer> buffers;
  for (const Json& entry : list_in(json, "buffers")) {
    std::vector<unsigned char>& data = buffers.emplace_back().data;
    if (entry.value(Json::json_pointer("/extensions") / meshopt_extension / "fallback", false))
      continue;
    const std::string uri = entry.value("uri", "");
    const Bytes loaded = uri.empty() ? Bytes() : bytes_at(uri, sidecars);
    if (loaded.empty() && !uri.empty() && !uri.starts_with("data:"))
      throw Error(Fault::input, "needs {}, which is missing. Put it beside the model.",
                  file_name_in(uri));
    const std::string_view bytes = uri.empty() ? binary : loaded;
    if (uri.empty() && buffers.size() > 1) continue;  // only the first can be a glb's own
    if (const double size = entry.at("byteLength"); size > static_cast<double>(bytes.size()))
      throw damaged(
          fmt::format("a buffer has {} bytes and should have {:.0f}", bytes.size(), size));
    data.assign(bytes.begin(), bytes.end());
  }
  return buffers;
}

std::string_view bytes_of_view(const Json& view, std::span<const tinygltf::Buffer> buffers) {
  const auto& data = checked_at(buffers, view.at("buffer").get<int>(), "buffer").data;
  const double start = view.value("byteOffset", 0.0);
  const double size = view.at("byteLength");
  if (start < 0 || size < 0 || start + size > static_cast<double>(data.size()))
    throw damaged("a buffer view runs past its buffer");
  return {reinterpret_cast<const char*>(data.data()) + static_cast<size_t>(start),
          static_cast<size_t>(size)};
}

void decompress_meshopt(Json& json, std::vector<tinygltf::Buffer>& buffers) {
  const auto extension = Json::json_pointer("/extensions") / meshopt_extension;
  for (size_t i = 0; i < list_in(json, "bufferViews").size(); ++i) {
    Json& view = json["bufferViews"][i];
    if (!view.contains(extension)) continue;
    std::vector<unsigned char> data = decompressed(view[extension], buffers);
    view.update({{"buffer", buffers.size()}, {"byteOffset", 0}});
    view.erase("extensions");
    buffers.emplace_back().data = std::move(data);
  }
}

}  // namespace vatbake::io
