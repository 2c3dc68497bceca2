// Reading a record's values, whatever types they were stored as.
#include <algorithm>
#include <cmath>

#include "io/fbx/record.h"

namespace vatbake::io::fbx {
namespace {

template <class To, class From>
To converted(From number) {
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    if (!(std::abs(number) < 9e18)) return 0;
  }
  return static_cast<To>(number);  // NOLINT(bugprone-signed-char-misuse): the bytes are numbers
}

template <class Number>
Number scalar_of(const Record& record, size_t index, Number fallback) {
  if (index >= record.values.size()) return fallback;
  return std::visit(
      [&]<class Held>(const Held& held) {
        if constexpr (std::is_arithmetic_v<Held>) fallback = converted<Number>(held);
        return fallback;
      },
      record.values[index]);
}

template <class Number>
std::vector<Number> array_of(const Record& record) {
  std::vector<Number> numbers;
  if (record.values.empty()) return numbers;
  std::visit(
      [&]<class Held>(const Held& held) {
        if constexpr (std::ranges::range<Held> && !std::is_same_v<Held, std::string>) {
          numbers.reserve(held.size());
          for (const auto number : held) numbers.push_back(converted<Number>(number));
        }
      },
      record.values[0]);
  return numbers;
}

}  // namespace

const Record& Record::operator[](std::string_view its_name) const {
  static const Record none;
  const auto child = std::ranges::find(children, its_name, &Record::name);
  return child == children.end() ? none : *child;
}

std::string_view Record::text(size_t index) const {
  if (index >= values.size()) return {};
  if (const auto* raw = std::get_if<Raw>(&values[index])) return raw->bytes;
  const auto* string = std::get_if<std::string>(&values[index]);
  return string == nullptr ? std::string_view() : *string;
}

double Record::number(size_t index, double fallback) const {
  return scalar_of(*this, index, fallback);
}

int64_t Record::integer(size_t index, int64_t fallback) const {
  return scalar_of(*this, index, fallback);
}

std::vector<double> Record::numbers() const {
  return array_of<double>(*this);
}

std::vector<int64_t> Record::integers() const {
  return array_of<int64_t>(*this);
}

}  // namespace vatbake::io::fbx
