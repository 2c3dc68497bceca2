// A record is `Name: value, value { children }`, and an array is `*COUNT { a: number, number }`.
// The text states no types, so they are told from the names.
#include <algorithm>
#include <bit>
#include <charconv>
#include <limits>

#include "io/fbx/decode.h"
#include "io/files/base64.h"
#include "io/import/import.h"

namespace vatbake::io::fbx {
namespace {

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

template <class Number>
std::optional<Number> parsed(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  Number number{};
  const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), number);
  return failure == std::errc() && end == word.data() + word.size() ? std::optional(number)
                                                                    : std::nullopt;
}

std::optional<double> parsed_real(std::string_view word) {
  // Windows prints "1.#INF" and "-nan(ind)".
  if (word.find(".#") != std::string::npos) return std::numeric_limits<double>::quiet_NaN();
  const std::optional<double> number = parsed<double>(word);
  return !number && word.find("e-3") != std::string::npos ? 0 : number;  // too small for a double
}

/// The next value of `record`, which is written as a whole number.
Value typed_integer(int64_t number, const Record& record, std::string_view parent) {
  const std::string_view type = record.name == "P" ? record.text(1) : "";
  if (parent == "Objects" || is_one_of(type, {"KTime", "ULongLong"}) ||
      is_one_of(record.name, {"C", "Node", "RootNode", "Document", "LocalTime", "ReferenceTime"}))
    return number;
  const bool is_whole_type = is_one_of(
      type, {"", "int", "Integer", "enum", "Enum", "bool", "Bool", "Visibility Inheritance"});
  if (!is_whole_type || is_one_of(record.name, {"Default", "DeformPercent", "Link_DeformAcuracy",
                                                "ModelUVTranslation", "ModelUVScaling"}))
    return static_cast<double>(number);
  return number == static_cast<int32_t>(number) ? Value(static_cast<int32_t>(number)) : number;
}

/// "Class::name" becomes the binary form, which has the name first.
void swap_name(Record& object, size_t index) {
  const std::string_view label = object.text(index);
  const size_t colons = label.find("::");
  if (colons == std::string::npos) return;
  object.values[index] =
      std::string(label.substr(colons + 2)).append(name_separator).append(label.substr(0, colons));
}

/// An embedded file is in base64, in any number of strings.
void join_content(Record& content) {
  Bytes bytes;
  for (size_t i = 0; i < content.values.size(); ++i) bytes += from_base64(content.text(i));
  content.values.clear();
  content.values.emplace_back(Raw{std::move(bytes)});
}

class AsciiDecoder {
 public:
  explicit AsciiDecoder(std::string_view text) : text_(text) {}

  void read_children(Record& parent, size_t depth) {
    if (depth > deepest_record) throw damaged("its records nest too deeply");
    while (depth == 0 ? next() != '\0' : !skip('}')) {
      Record& record = parent.add(std::string(word()));
      expect(':');
      read_values(record, parent.name);
      if (parent.name == "Objects") swap_name(record, 1);
      if (record.name == "SceneInfo") swap_name(record, 0);
      if (record.name == "FBXVersion") has_slopes_as_bits_ = record.integer() >= 7200;
      if (record.name == "Content") join_content(record);
      if (skip('{')) read_children(record, depth + 1);
    }
  }

 private:
  [[nodiscard]] Error unexpected() const {
    if (at_ >= text_.size()) return damaged("it stops in the middle of a record");
    return damaged(fmt::format("line {} is not FBX",
                               1 + std::count(text_.begin(), text_.begin() + at_, '\n')));
  }

  /// The next letter that is not blank or in a comment, or zero at the end.
  char next() {
    for (; at_ < text_.size(); ++at_) {
      if (text_[at_] == ';') {
        at_ = std::min(text_.find_first_of("\r\n", at_), text_.size() - 1);
      } else if (static_cast<uint8_t>(text_[at_]) > ' ') {
        return text_[at_];
      }
    }
    return '\0';
  }

  bool skip(char letter) {
    const bool is_there = next() == letter;
    at_ += is_there ? 1 : 0;
    return is_there;
  }

  void expect(char letter) {
    if (!skip(letter)) throw unexpected();
  }

  std::string_view word() {
    const auto is_in_word = [](char c) {
      return static_cast<uint8_t>(c) > ' ' && c != ',' && c != ':' && c != '{' && c != '}' &&
             c != ';' && c != '"';
    };
    next();
    const size_t start = at_;
    while (at_ < text_.size() && is_in_word(text_[at_])) ++at_;
    if (at_ == start) throw unexpected();
    return text_.substr(start, at_ - start);
  }

  std::string quoted() {
    const size_t end = text_.find('"', at_);
    if (end == std::string::npos) throw damaged("it stops in the middle of a string");
    std::string string;
    for (; at_ < end; ++at_) {
      const bool is_quote = text_[at_] == '&' && text_.substr(at_).starts_with("&quot;");
      string += is_quote ? '"' : text_[at_];
      at_ += is_quote ? 5 : 0;
    }
    ++at_;
    return string;
  }

  void read_values(Record& record, std::string_view parent) {
    if (skip('*')) return read_array(record);
    skip(',');  // embedded content starts with one
    do {
      if (skip('"')) {
        record.values.emplace_back(quoted());
        continue;
      }
      if (next() == '{' || next() == '}' || next() == '\0') return;
      const size_t start = at_;
      const std::string_view text = word();
      if (next() == ':') {  // it was the name of the next record
        at_ = start;
        return;
      }
      if (const auto whole = parsed<int64_t>(text)) {
        record.values.push_back(typed_integer(*whole, record, parent));
      } else if (const auto real = parsed_real(text)) {
        record.values.emplace_back(*real);
      } else {
        record.values.push_back(text.size() == 1 ? Value(text[0]) : std::string(text));
      }
    } while (skip(','));
  }

  template <class Parse>
  void read_numbers(Record& record, Parse parse) {
    const std::optional<uint64_t> count = parsed<uint64_t>(word());
    expect('{');
    if (skip('a')) expect(':');
    std::vector<typename decltype(parse(""))::value_type> numbers;
    while (!skip('}')) {
      const auto number = parse(word());
      if (!number) throw unexpected();
      numbers.push_back(*number);
      skip(',');
    }
    if (count != numbers.size()) throw damaged("an array is not as long as it says");
    record.values.emplace_back(std::move(numbers));
  }

  void read_array(Record& record) {
    const std::string& name = record.name;
    if (name == "KeyTime") return read_numbers(record, parsed<int64_t>);
    if (name.ends_with("Index") || name.ends_with("IndexArray") ||
        is_one_of(name, {"Indexes", "Edges", "Materials", "Smoothing", "TextureId", "KeyAttrFlags",
                         "KeyAttrRefCount"}))
      return read_numbers(record, parsed<int32_t>);
    if (name != "KeyValueFloat" && name != "KeyAttrDataFloat")
      return read_numbers(record, parsed_real);
    const bool has_bits = has_slopes_as_bits_ && name == "KeyAttrDataFloat";
    read_numbers(record, [&](std::string_view text) -> std::optional<float> {
      if (const auto bits = has_bits ? parsed<int64_t>(text) : std::nullopt)
        return std::bit_cast<float>(static_cast<uint32_t>(*bits));
      return parsed_real(text);
    });
  }

  std::string_view text_;
  size_t at_ = 0;
  bool has_slopes_as_bits_ = true;  // a key's floats are written as integers of the same bits
};

}  // namespace

Record decode_ascii(std::string_view text) {
  Record root;
  AsciiDecoder(text).read_children(root, 0);
  return root;
}

}  // namespace vatbake::io::fbx
