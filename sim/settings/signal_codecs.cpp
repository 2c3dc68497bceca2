#include "sim/settings/signal_codecs.h"

namespace vatbake::codec {
namespace {

using Numbers = std::vector<double>;

/// Rows of an input and then one number or three, with rising inputs.
std::optional<sim::Signal> read_keys(const Value& value) {
  const auto rows = list_of(list_of(number(-huge, huge))).read(value);
  if (!rows || rows->empty() || ((*rows)[0].size() != 2 && (*rows)[0].size() != 4))
    return std::nullopt;
  sim::Signal signal{.is_point = (*rows)[0].size() == 4};
  for (const Numbers& row : *rows) {
    if (row.size() != (*rows)[0].size() || (!signal.keys.empty() && row[0] < signal.keys.back().at))
      return std::nullopt;
    signal.keys.push_back(
        {row[0], signal.is_point ? Vec3(row[1], row[2], row[3]) : Vec3(row[1], 0, 0)});
  }
  return signal;
}

Value write_keys(const sim::Signal& signal) {
  std::vector<Numbers> rows;
  for (const auto& [at, v] : signal.keys)
    rows.push_back(signal.is_point ? Numbers{at, v.x, v.y, v.z} : Numbers{at, v.x});
  return list_of(list_of(number(-huge, huge))).write(rows);
}

std::optional<sim::Signal> read_signal(const Value& value,
                                       const std::function<bool(const sim::Signal&)>& fits) {
  if (value.type == Value::Type::text)
    return value.text.empty() ? std::nullopt : std::optional(sim::Signal{.name = value.text});
  if (value.type == Value::Type::table) {
    sim::Signal signal;
    for (const Value& item : value.items) {
      const std::optional<sim::Signal> choice = read_signal(item, fits);
      if (!choice) return std::nullopt;
      signal.choices.emplace_back(*choice).clips = item.key;
    }
    return signal.choices.empty() ? std::nullopt : std::optional(signal);
  }
  std::optional<sim::Signal> signal = read_keys(value);
  if (const std::optional<double> one = number(-huge, huge).read(value))
    signal = sim::constant(*one);
  if (const std::optional<Vec3> point = vec3(-huge, huge).read(value))
    signal = sim::constant(*point);
  return signal && fits(*signal) ? signal : std::nullopt;
}

Value write_signal(const sim::Signal& signal) {
  if (!signal.name.empty()) return {.text = signal.name};
  if (signal.keys.size() > 1) return write_keys(signal);
  if (signal.keys.size() == 1)
    return signal.is_point ? vec3(-huge, huge).write(signal.keys[0].value)
                           : number(-huge, huge).write(signal.keys[0].value.x);
  Value table{Value::Type::table};
  for (const sim::Signal& choice : signal.choices)
    table.items.emplace_back(write_signal(choice)).key = choice.clips;
  return table;
}

Codec<sim::Signal> signal_of(const std::string& constant,
                             const std::function<bool(const sim::Signal&)>& fits) {
  return {constant + ", as a constant, keys, a name, or a table of those by clip",
          [fits](const Value& value) { return read_signal(value, fits); }, write_signal};
}

}  // namespace

Codec<sim::Signal> number_signal(double low, double high) {
  return signal_of(
      high == huge ? "a number" : number(low, high).allowed, [=](const sim::Signal& signal) {
        return !signal.is_point && std::ranges::all_of(signal.keys, [&](const sim::Key& key) {
          return key.value.x >= low && key.value.x <= high;
        });
      });
}

Codec<sim::Signal> point_signal() {
  return signal_of("[x, y, z]", [](const sim::Signal& signal) { return signal.is_point; });
}

Codec<sim::Signal> any_signal() {
  return signal_of("a number or [x, y, z]", [](const sim::Signal&) { return true; });
}

Codec<sim::Curve> curve() {
  return {"a list of [input, output], by rising input",
          [](const Value& value) -> std::optional<sim::Curve> {
            if (value.type == Value::Type::list && value.items.empty()) return sim::Curve();
            const std::optional<sim::Signal> keys = read_keys(value);
            return keys && !keys->is_point ? std::optional(keys->keys) : std::nullopt;
          },
          [](const sim::Curve& keys) { return write_keys({keys}); }};
}

}  // namespace vatbake::codec
