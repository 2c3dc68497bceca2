#include <zlib.h>

#include <algorithm>
#include <cstring>

#include "io/fbx/decode.h"
#include "io/import/import.h"
#include "sim/core/limits.h"

namespace vatbake::io::fbx {
namespace {

constexpr uint64_t best_deflation = 1032;  // no stream of zlib's inflates more

class BinaryDecoder {
 public:
  explicit BinaryDecoder(std::string_view bytes) : bytes_(bytes) {
    take(binary_signature.size());
    is_big_endian_ = scalar<char>() != 0;
    is_wide_ = scalar<uint32_t>() >= first_wide_version;
  }

  /// Adds the next record to `parent`, unless it is the mark that ends a list.
  bool read_record(Record& parent, size_t depth) {
    if (depth > deepest_record) throw damaged("its records nest too deeply");
    const uint64_t end = offset();
    const uint64_t count = offset();
    const uint64_t values_size = offset();
    const std::string_view name = take(scalar<uint8_t>());
    if (end == 0 && name.empty()) return false;
    if (end > bytes_.size() || values_size > bytes_.size() - at_ || count > values_size)
      throw damaged("a record is longer than the file");
    Record& record = parent.add(std::string(name));
    const size_t values_end = at_ + values_size;
    for (uint64_t i = 0; i < count; ++i) record.values.push_back(value_of_type(scalar<char>()));
    if (at_ > values_end) throw damaged("a record's values overrun it");
    at_ = values_end;
    if (end == 0) return true;  // Maya may leave out the end of a record with no children
    while (at_ < end && read_record(record, depth + 1)) {
    }
    if (at_ > end) throw damaged("a record overruns its end");
    at_ = end;
    return true;
  }

 private:
  std::string_view take(uint64_t size) {
    if (size > bytes_.size() - at_) throw damaged("it stops in the middle of a record");
    at_ += size;
    return bytes_.substr(at_ - size, size);
  }

  template <class Number>
  void fix_byte_order(Number& number) const {
    auto* first = reinterpret_cast<char*>(&number);
    if (is_big_endian_) std::reverse(first, first + sizeof number);
  }

  template <class Number>
  Number scalar() {
    Number number{};
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
    fix_byte_order(number);
    return number;
  }

  uint64_t offset() { return is_wide_ ? scalar<uint64_t>() : scalar<uint32_t>(); }

  template <class Number>
  void read(Number& number) {
    number = scalar<Number>();
  }

  void read(std::string& text) { text = take(scalar<uint32_t>()); }
  void read(Raw& raw) { read(raw.bytes); }

  template <class Number>
  void read(std::vector<Number>& array) {
    const uint64_t size = uint64_t{scalar<uint32_t>()} * sizeof(Number);
    const bool is_deflated = scalar<uint32_t>() != 0;
    const std::string_view stored = take(scalar<uint32_t>());
    if (size > stored.size() * (is_deflated ? best_deflation : 1))
      throw damaged("an array is shorter than it says");
    enforce(file_limit, array_bytes_ += size);
    if (size == 0) return;
    array.resize(size / sizeof(Number));
    auto filled = static_cast<uLongf>(size);
    if (!is_deflated) {
      std::memcpy(array.data(), stored.data(), size);
    } else if (uncompress(reinterpret_cast<Bytef*>(array.data()), &filled,
                          reinterpret_cast<const Bytef*>(stored.data()),
                          static_cast<uLong>(stored.size())) != Z_OK ||
               filled != size) {
      throw damaged("an array does not inflate");
    }
    for (Number& number : array) fix_byte_order(number);
  }

  template <size_t Index = 0>
  Value value_of_type(char letter) {
    if constexpr (Index == type_letters.size()) {
      throw damaged("a value is of no known type");
    } else {
      if (letter != type_letters[Index]) return value_of_type<Index + 1>(letter);
      Value value(std::in_place_index<Index>);
      read(std::get<Index>(value));
      return value;
    }
  }

  std::string_view bytes_;
  size_t at_ = 0;
  uint64_t array_bytes_ = 0;
  bool is_big_endian_ = false;
  bool is_wide_ = false;
};

}  // namespace

Record decode_binary(std::string_view bytes) {
  BinaryDecoder decoder(bytes);
  Record root;
  while (decoder.read_record(root, 1)) {
  }
  return root;
}

}  // namespace vatbake::io::fbx
