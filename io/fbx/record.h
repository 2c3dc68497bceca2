// Binary FBX 7.4: a tree of named records, each with a list of typed values.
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

using Value = std::variant<bool, int32_t, int64_t, double, std::string, Raw, std::vector<int32_t>,
                           std::vector<int64_t>, std::vector<float>, std::vector<double>>;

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
};

/// The file that holds these records, after a header with a fixed date.
[[nodiscard]] Bytes encode_records(Record root);

}  // namespace vatbake::io::fbx
