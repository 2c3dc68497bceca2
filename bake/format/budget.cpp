#include "bake/format/budget.h"

#include <nlohmann/json.hpp>

#include "sim/core/error.h"

namespace vatbake::bake {
namespace {

constexpr std::array<std::pair<const char*, std::optional<double> Budget::*>, 6> budget_lines{{
    {"pieces", &Budget::pieces},
    {"triangles", &Budget::triangles},
    {"texture_bytes", &Budget::texture_bytes},
    {"frames", &Budget::frames},
    {"half_error", &Budget::half_error},
    {"file_bytes", &Budget::file_bytes},
}};

}  // namespace

std::string overspending(const Budget& limits, const Budget& costs) {
  std::string text;
  for (const auto& [name, line] : budget_lines) {
    const std::optional<double>& limit = limits.*line;
    if (const double cost = (costs.*line).value_or(0); limit && cost > *limit)
      text += fmt::format("{0}{1} is {2:.{4}g}, and budget.{1} is {3:.12g}",
                          text.empty() ? "" : "; ", name, cost, *limit, cost < 1 ? 3 : 12);
  }
  return text;
}

void enforce_budget(const Budget& limits, const Budget& costs, const io::Path& result,
                    std::string_view advice) {
  if (const std::string over = overspending(limits, costs); !over.empty())
    throw Error(Fault::check, "{}: is over budget: {}. Make it smaller, or raise the budget.{}",
                result.string(), over, advice);
}

nlohmann::ordered_json json_of(const Budget& budget) {
  nlohmann::ordered_json json = nlohmann::ordered_json::object();
  for (const auto& [name, line] : budget_lines) {
    if (budget.*line) json[name] = *(budget.*line);
  }
  return json;
}

Budget budget_from(const nlohmann::json& json) {
  Budget budget;
  for (const auto& [name, line] : budget_lines) {
    if (json.contains(name)) budget.*line = json[name].get<double>();
  }
  return budget;
}

}  // namespace vatbake::bake
