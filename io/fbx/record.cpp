#include "io/fbx/record.h"

#include <zlib.h>

#include <bit>
#include <cstring>

#include "sim/core/error.h"

namespace vatbake::io::fbx {
namespace {

using namespace std::string_view_literals;

static_assert(std::endian::native == std::endian::little);

constexpr uint32_t version = 7400;
constexpr size_t end_mark_size = 13;  // zeros, after a record's children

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

void put_value(Bytes& out, std::string_view text) {
  put(out, offset_of(text.size()));
  out += text;
}

void put_value(Bytes& out, const Raw& raw) {
  put_value(out, raw.bytes);
}

template <class Number>
requires std::is_arithmetic_v<Number>
void put_value(Bytes& out, Number number) {
  put(out, number);
}

template <class Number>
void put_value(Bytes& out, const std::vector<Number>& array) {
  const uLong size = offset_of(array.size() * sizeof(Number));
  uLongf packed_size = compressBound(size);
  Bytes packed(packed_size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &packed_size,
                reinterpret_cast<const Bytef*>(array.data()), size, Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  put(out, offset_of(array.size()));
  put<uint32_t>(out, 1);  // deflated
  put_value(out, std::string_view(packed).substr(0, packed_size));
}

void put_record(Bytes& out, const Record& record) {
  const size_t start = out.size();
  std::array<uint32_t, 3> sizes{};  // where it ends, how many values it has, and their bytes
  out.append(sizeof sizes, '\0');
  out += static_cast<char>(record.name.size()) + record.name;
  const size_t values_start = out.size();
  for (const Value& value : record.values) {
    out += "CILDSRilfd"[value.index()];
    std::visit([&](const auto& held) { put_value(out, held); }, value);
  }
  const size_t values_size = out.size() - values_start;
  for (const Record& child : record.children) put_record(out, child);
  if (!record.children.empty() || record.values.empty() || record.name.starts_with("Animation"))
    out.append(end_mark_size, '\0');
  sizes = {offset_of(out.size()), offset_of(record.values.size()), offset_of(values_size)};
  std::memcpy(&out[start], sizes.data(), sizeof sizes);
}

Record header() {
  Record root;
  Record& extension = root.add("FBXHeaderExtension");
  extension.add("FBXHeaderVersion", 1003);
  extension.add("FBXVersion", static_cast<int32_t>(version));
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
  extension.add("Creator", "Written by vatbake");
  root.add("FileId", Raw{Bytes(file_id)});
  root.add("CreationTime", date);
  root.add("Creator", "Written by vatbake");
  return root;
}

}  // namespace

Bytes encode_records(Record root) {
  root.children.splice(root.children.begin(), header().children);
  Bytes out("Kaydara FBX Binary  \0\x1a\0"sv);
  put(out, version);
  for (const Record& record : root.children) put_record(out, record);
  out.append(end_mark_size, '\0').append(footer_id).append(4, '\0');
  out.append(16 - out.size() % 16, '\0');
  put(out, version);
  return out.append(120, '\0').append(last_bytes);
}

}  // namespace vatbake::io::fbx
