#include "io/fbx/record.h"

#include <zlib.h>

#include <bit>
#include <cstring>

#include "sim/core/error.h"

namespace vatbake::io::fbx {
namespace {

using namespace std::string_view_literals;

static_assert(std::endian::native == std::endian::little);
static_assert(type_letters.size() == std::variant_size_v<Value>);

// Autodesk's reader checks the two ids against the date, by a rule that is not public. These three
// are known to agree.
constexpr auto date = "1970-01-01 10:00:00:000";
constexpr auto file_id = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1"sv;
constexpr auto footer_id = "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e"sv;
constexpr auto last_bytes = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b"sv;

template <class Number>
void put(Bytes& out, Number number) {
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

uint32_t offset_of(size_t size) {
  if (size > UINT32_MAX) throw Error(Fault::output, "an FBX file holds 4 GiB. Reduce the mesh.");
  return static_cast<uint32_t>(size);
}

void put_text(Bytes& out, std::string_view text) {
  put(out, offset_of(text.size()));
  out += text;
}

void put_array(Bytes& out, size_t count, std::string_view bytes, bool deflates) {
  put(out, offset_of(count));
  put<uint32_t>(out, deflates ? 1 : 0);
  if (!deflates) return put_text(out, bytes);
  uLongf packed_size = compressBound(offset_of(bytes.size()));
  Bytes packed(packed_size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &packed_size,
                reinterpret_cast<const Bytef*>(bytes.data()), offset_of(bytes.size()),
                Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  put_text(out, std::string_view(packed).substr(0, packed_size));
}

void put_value(Bytes& out, const Value& value, bool deflates) {
  out += type_letters[value.index()];
  std::visit(
      [&]<class Held>(const Held& held) {
        if constexpr (std::is_arithmetic_v<Held>) {
          put(out, held);
        } else if constexpr (std::is_same_v<Held, Raw>) {
          put_text(out, held.bytes);
        } else if constexpr (std::is_same_v<Held, std::string>) {
          put_text(out, held);
        } else {
          put_array(out, held.size(),
                    {reinterpret_cast<const char*>(held.data()), held.size() * sizeof held[0]},
                    deflates);
        }
      },
      value);
}

/// Of each of the three numbers that start a record.
size_t offset_size(const Packing& packing) {
  return packing.version >= first_wide_version ? 8 : 4;
}

void put_end_mark(Bytes& out, const Packing& packing) {
  out.append(3 * offset_size(packing) + 1, '\0');
}

void put_record(Bytes& out, const Record& record, const Packing& packing) {
  const size_t start = out.size();
  const size_t width = offset_size(packing);
  const std::string name = record.name.substr(0, UINT8_MAX);
  out.append(3 * width, '\0');
  out += static_cast<char>(name.size()) + name;
  const size_t values_start = out.size();
  for (const Value& value : record.values) put_value(out, value, packing.deflates);
  const size_t values_size = out.size() - values_start;
  for (const Record& child : record.children) put_record(out, child, packing);
  if (!record.children.empty() || record.values.empty() || name.starts_with("Animation"))
    put_end_mark(out, packing);
  const std::array sizes{offset_of(out.size()), offset_of(record.values.size()),
                         offset_of(values_size)};
  for (size_t i = 0; i < sizes.size(); ++i)
    std::memcpy(&out[start + i * width], &sizes[i], sizeof sizes[i]);
}

Record header(const Packing& packing) {
  Record root;
  Record& extension = root.add("FBXHeaderExtension");
  extension.add("FBXHeaderVersion", 1003);
  extension.add("FBXVersion", static_cast<int32_t>(packing.version));
  extension.add("EncryptionType", 0);
  Record& stamp = extension.add("CreationTimeStamp");
  for (const auto& [name, value] : {std::pair("Version", 1000),
                                    {"Year", 1970},
                                    {"Month", 1},
                                    {"Day", 1},
                                    {"Hour", 10},
                                    {"Minute", 0},
                                    {"Second", 0},
                                    {"Millisecond", 0}})
    stamp.add(name, value);
  extension.add("Creator", packing.creator);
  if (packing.scene_info.exists()) extension.children.push_back(packing.scene_info);
  root.add("FileId", Raw{Bytes(file_id)});
  root.add("CreationTime", date);
  root.add("Creator", packing.creator);
  return root;
}

}  // namespace

Bytes encode_records(Record root, const Packing& packing) {
  root.children.splice(root.children.begin(), header(packing).children);
  Bytes out = Bytes(binary_signature) + '\0';
  put(out, packing.version);
  for (const Record& record : root.children) put_record(out, record, packing);
  put_end_mark(out, packing);
  out.append(footer_id).append(4, '\0');
  out.append(16 - out.size() % 16, '\0');
  put(out, packing.version);
  return out.append(120, '\0').append(last_bytes);
}

}  // namespace vatbake::io::fbx
