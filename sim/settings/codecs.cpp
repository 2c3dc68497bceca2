#include "sim/settings/codecs.h"

#include <algorithm>

#include "sim/core/names.h"

namespace vatbake::codec {

namespace {

std::string range_text(double low, double high, Unit unit) {
  return fmt::format("from {:g} to {:g}{}{}", low, high, unit.name.empty() ? "" : " ", unit.name);
}

template <class Vector>
Codec<Vector> vector_of(double low, double high, Unit unit) {
  static constexpr auto size = static_cast<size_t>(Vector::dimensions());
  return converted<Vector>(
      fmt::format("a list of {} numbers {}", size, range_text(low, high, unit)),
      comma_list_of(number(low, high, unit)),
      [](const std::vector<double>& list) -> std::optional<Vector> {
        if (list.size() != size) return std::nullopt;
        Vector vector;
        for (size_t i = 0; i < size; ++i) vector[static_cast<int>(i)] = list[i];
        return vector;
      },
      [](const Vector& vector) {
        std::vector<double> list(size);
        for (size_t i = 0; i < size; ++i) list[i] = vector[static_cast<int>(i)];
        return list;
      });
}

}  // namespace

Codec<double> number(double low, double high, Unit unit) {
  return {"a number " + range_text(low, high, unit),
          [=](const Value& value) -> std::optional<double> {
            const bool fits =
                value.type == Value::Type::number && value.number >= low && value.number <= high;
            return fits ? std::optional(value.number * unit.size) : std::nullopt;
          },
          [=](double value) {
            return Value{.type = Value::Type::number, .number = value / unit.size};
          }};
}

Codec<Vec2> vec2(double low, double high, Unit unit) {
  return vector_of<Vec2>(low, high, unit);
}

Codec<Vec3> vec3(double low, double high, Unit unit) {
  return vector_of<Vec3>(low, high, unit);
}

Codec<bool> boolean() {
  return {
      "true or false",
      [](const Value& value) {
        return value.type == Value::Type::boolean ? std::optional(value.number != 0) : std::nullopt;
      },
      [](bool value) { return Value{.type = Value::Type::boolean, .number = value ? 1.0 : 0.0}; }};
}

Codec<std::string> text() {
  return {"text",
          [](const Value& value) {
            const bool is_text = value.type == Value::Type::text || !value.text.empty();
            return is_text ? std::optional(value.text) : std::nullopt;
          },
          [](const std::string& value) { return Value{.text = value}; }};
}

Codec<Vec3> direction() {
  return such_that(vec3(-far, far), "not all 0", [](const Vec3& v) { return v != Vec3(0); });
}

Codec<double> bearing() {
  const Codec<size_t> side = one_of({"+x", "+z", "-x", "-z"});
  Codec<double> angle = number(-360, 360, degrees);
  angle.allowed = side.allowed + ", or degrees from +x toward +z";
  angle.choices = side.choices;
  angle.read = [side, read = angle.read](const Value& value) {
    const std::optional<size_t> quarters = side.read(value);
    return quarters ? static_cast<double>(*quarters) * pi / 2 : read(value);
  };
  return angle;
}

Codec<std::vector<std::string>> patterns() {
  Codec<std::vector<std::string>> codec = list_of(text());
  codec.allowed = "a list of names, where * and ? are wildcards";
  return codec;
}

Codec<size_t> one_of(std::vector<std::string> names) {
  std::string allowed;
  for (const std::string& name : names) {
    if (!allowed.empty()) allowed += &name == &names.back() ? " or " : ", ";
    allowed += '"' + name + '"';
  }
  Codec<std::string> word = text();
  word.choices = names;
  return converted<size_t>(
      allowed, word,
      [names](const std::string& name) {
        const auto index = static_cast<size_t>(std::ranges::find(names, name) - names.begin());
        return index < names.size() ? std::optional(index) : std::nullopt;
      },
      [names](size_t index) { return names[index]; });
}

}  // namespace vatbake::codec
