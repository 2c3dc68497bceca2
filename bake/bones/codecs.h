// The kinds of value that only the pose graph takes.
#pragma once

#include "bake/settings/codecs.h"
#include "sim/bones/settings.h"

namespace vatbake::bake::codec {

inline constexpr double huge = 1e9;

[[nodiscard]] Codec<sim::Signal> number_signal(double low = -huge, double high = huge);
[[nodiscard]] Codec<sim::Signal> point_signal();
[[nodiscard]] Codec<sim::Signal> any_signal();
[[nodiscard]] Codec<sim::Curve> curve();
[[nodiscard]] Codec<sim::Range> range(double most, Unit unit);
[[nodiscard]] Codec<Vec3> direction();

/// One value, or a table of `root` and `tip`.
template <class T>
[[nodiscard]] Codec<sim::Along<T>> along(const Codec<T>& codec) {
  return {codec.allowed + ", or {root, tip}",
          [read = codec.read](const Value& value) -> std::optional<sim::Along<T>> {
            const bool varies = value.type == Value::Type::table && value.items.size() == 2 &&
                                value.items[0].key == "root" && value.items[1].key == "tip";
            const std::optional<T> root = read(varies ? value.items[0] : value);
            const std::optional<T> tip = read(varies ? value.items[1] : value);
            return root && tip ? std::optional(sim::Along<T>{*root, *tip}) : std::nullopt;
          },
          [write = codec.write](const sim::Along<T>& value) {
            if (value.root == value.tip) return write(value.root);
            Value table{.type = Value::Type::table, .items = {write(value.root), write(value.tip)}};
            table.items[0].key = "root";
            table.items[1].key = "tip";
            return table;
          }};
}

}  // namespace vatbake::bake::codec
