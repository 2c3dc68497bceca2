// FBX: a tree of named records, each with a list of typed values.
#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <variant>
#include <vector>

#include "io/files/files.h"

namespace vatbake::io::fbx {

struct Raw {
  Bytes bytes;
};

using Value = std::variant<char, int32_t, int64_t, double, std::string, Raw, std::vector<int32_t>,
                           std::vector<int64_t>, std::vector<float>, std::vector<double>, int16_t,
                           float, int8_t, uint8_t, std::vector<int8_t>, std::vector<uint8_t>>;

/// The letter that a binary file gives each type of Value, in the same order.
inline constexpr std::string_view type_letters = "CILDSRilfdYFZBbc";

inline constexpr std::string_view binary_signature{"Kaydara FBX Binary  \0\x1a", 22};
inline constexpr uint32_t first_wide_version = 7500;  // from which offsets have 64 bits
inline constexpr double ticks_a_second = 46'186'158'000;

/// Stands between an object's name and its class.
inline constexpr std::string_view name_separator{"\0\1", 2};

struct Record {
  std::string name;
  std::vector<Value> values;
  std::list<Record> children;  // a list, so that a reference to one outlives the next `add`

  template <class... Values>
  Record& add(std::string its_name, Values&&... its_values) {
    Record& child = children.emplace_back(Record{std::move(its_name)});
    (child.values.emplace_back(std::forward<Values>(its_values)), ...);
    return child;
  }

  /// The first child of that name, or a record with no name and nothing in it.
  [[nodiscard]] const Record& operator[](std::string_view its_name) const;
  [[nodiscard]] bool exists() const { return !name.empty(); }

  // Exporters differ in the types they choose, so these convert. A missing value gives the default.
  [[nodiscard]] std::string_view text(size_t index = 0) const;
  [[nodiscard]] double number(size_t index = 0, double fallback = 0) const;
  [[nodiscard]] int64_t integer(size_t index = 0, int64_t fallback = 0) const;
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] std::vector<int64_t> integers() const;
};

/// Begins the creator's name in every file that we write.
inline constexpr std::string_view own_creator = "Written by vatbake";

struct Packing {
  std::string creator{own_creator};
  uint32_t version = 7400;
  bool deflates = true;
  Record scene_info;  // the title, author and so on of another file's header
};

/// The binary file that holds these records, after a header with a fixed date.
[[nodiscard]] Bytes encode_records(Record root, const Packing& packing = {});

}  // namespace vatbake::io::fbx
