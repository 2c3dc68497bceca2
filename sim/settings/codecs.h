// The kinds of value that settings take.
#pragma once

#include <cmath>
#include <utility>

#include "sim/core/error.h"
#include "sim/geometry/math.h"
#include "sim/settings/setting.h"

namespace vatbake::codec {

/// The name that job files see, and what one of it is inside the program.
struct Unit {
  std::string_view name;
  double size = 1;
};

inline constexpr Unit metres{"metres"};
inline constexpr Unit seconds{"seconds"};
inline constexpr Unit metres_a_second{"m/s"};
inline constexpr Unit degrees{"degrees", degree};

inline constexpr double an_hour = 3600;  // s; the bound on any time
inline constexpr double far = 1e7;       // m; the bound on any place or length

[[nodiscard]] Codec<double> number(double low, double high, Unit unit = {});
[[nodiscard]] Codec<Vec2> vec2(double low, double high, Unit unit = {});
[[nodiscard]] Codec<Vec3> vec3(double low, double high, Unit unit = {});
[[nodiscard]] Codec<bool> boolean();
[[nodiscard]] Codec<std::string> text();
[[nodiscard]] Codec<Vec3> direction();  // of any length but 0
[[nodiscard]] Codec<double> bearing();  // a level way, in radians from +x toward +z
[[nodiscard]] Codec<std::vector<std::string>> patterns();
[[nodiscard]] Codec<size_t> one_of(std::vector<std::string> names);

/// A T that is spelled as a From is. `to` gives nothing for one that is not allowed.
template <class T, class From, class To, class Back>
[[nodiscard]] Codec<T> converted(std::string allowed, const Codec<From>& codec, To to, Back back) {
  return {std::move(allowed),
          [read = codec.read, to](const Value& value) -> std::optional<T> {
            const std::optional<From> from = read(value);
            return from ? std::optional<T>(to(*from)) : std::nullopt;
          },
          [write = codec.write, back](const T& value) { return write(back(value)); },
          codec.choices};
}

template <class Integer>
[[nodiscard]] Codec<Integer> whole(int64_t low, int64_t high) {
  return converted<Integer>(
      fmt::format("a whole number from {} to {}", low, high),
      number(static_cast<double>(low), static_cast<double>(high)),
      [](double value) {
        return value == std::floor(value) ? std::optional(static_cast<Integer>(value))
                                          : std::nullopt;
      },
      [](Integer value) { return static_cast<double>(value); });
}

/// `names` are in the order of the enumerators.
template <class Enum>
[[nodiscard]] Codec<Enum> choice(std::vector<std::string> names) {
  const Codec<size_t> index = one_of(std::move(names));
  return converted<Enum>(
      index.allowed, index, [](size_t i) { return static_cast<Enum>(i); },
      [](Enum value) { return static_cast<size_t>(value); });
}

/// A T, or a word that leaves the field empty.
template <class T>
[[nodiscard]] Codec<std::optional<T>> or_word(const Codec<T>& codec, const std::string& word) {
  using Maybe = std::optional<T>;
  return {codec.allowed + ", or \"" + word + '"',
          [read = codec.read, word](const Value& value) -> std::optional<Maybe> {
            if (value.text == word) return std::make_optional<Maybe>();
            const Maybe given = read(value);
            return given ? std::make_optional<Maybe>(given) : std::nullopt;
          },
          [write = codec.write, word](const Maybe& value) {
            return value ? write(*value) : Value{.text = word};
          },
          codec.choices};
}

template <class T>
[[nodiscard]] Codec<std::optional<T>> or_auto(const Codec<T>& codec) {
  return or_word(codec, "auto");
}

template <class T>
[[nodiscard]] Codec<std::optional<T>> or_none(const Codec<T>& codec) {
  return or_word(codec, "none");
}

/// For a field that is empty until it is given.
template <class T>
[[nodiscard]] Codec<std::optional<T>> or_unset(const Codec<T>& codec) {
  using Maybe = std::optional<T>;
  return {codec.allowed,
          [read = codec.read](const Value& value) {
            const Maybe given = read(value);
            return given ? std::make_optional<Maybe>(given) : std::nullopt;
          },
          [write = codec.write](const Maybe& value) { return value ? write(*value) : Value(); },
          codec.choices};
}

/// One item may stand for a list of one.
template <class T>
[[nodiscard]] Codec<std::vector<T>> list_of(const Codec<T>& codec) {
  return {"a list, each " + codec.allowed,
          [read = codec.read](const Value& value) -> std::optional<std::vector<T>> {
            std::vector<T> list;
            for (const Value& item :
                 value.type == Value::Type::list ? std::span(value.items) : std::span(&value, 1)) {
              std::optional<T> given = read(item);
              if (!given) return std::nullopt;
              list.push_back(std::move(*given));
            }
            return list;
          },
          [write = codec.write](const std::vector<T>& list) {
            Value value{Value::Type::list};
            for (const T& item : list) value.items.push_back(write(item));
            return value;
          },
          codec.choices};
}

/// As `list_of`, or one text with commas between the items.
template <class T>
[[nodiscard]] Codec<std::vector<T>> comma_list_of(const Codec<T>& codec) {
  Codec<std::vector<T>> list = list_of(codec);
  list.read = [read = list.read](const Value& value) { return read(split_at_commas(value)); };
  return list;
}

/// A T with a `settings_of` of its own.
template <class T>
[[nodiscard]] Codec<T> table_of() {
  T defaults;
  std::string keys;
  for (const Setting& setting : settings_of(defaults))
    keys += (keys.empty() ? "" : ", ") + setting.key;
  return {"a table of " + keys,
          [](const Value& value) -> std::optional<T> {
            if (value.type != Value::Type::table) return std::nullopt;
            T item;
            apply(settings_of(item), "", value);
            return item;
          },
          [](T item) { return current_values(settings_of(item)); }};
}

/// As `codec`, for values that also pass `test`.
template <class T, class Test>
[[nodiscard]] Codec<T> such_that(const Codec<T>& codec, const std::string& condition, Test test) {
  return converted<T>(
      codec.allowed + ", " + condition, codec,
      [test](const T& value) { return test(value) ? std::optional(value) : std::nullopt; },
      [](const T& value) { return value; });
}

}  // namespace vatbake::codec
