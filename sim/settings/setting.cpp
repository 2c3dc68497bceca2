#include "sim/settings/setting.h"

#include <algorithm>

#include "sim/core/assert.h"
#include "sim/core/error.h"
#include "sim/core/names.h"

namespace vatbake {
namespace {

std::string last_part(const std::string& key) {
  return key.substr(key.rfind('.') + 1);
}

std::string flag_as_key(std::string flag) {
  flag.erase(0, flag.find("--"));
  flag.erase(0, 2);
  std::ranges::replace(flag, '-', '_');
  return flag;
}

/// People also guess a key from its flag, or put it in the wrong table.
const Setting& nearest_setting(const Settings& settings, const std::string& key) {
  return *std::ranges::min_element(settings, {}, [&](const Setting& setting) {
    const size_t by_flag = edit_distance(last_part(key), flag_as_key(setting.flag));
    const size_t whole = edit_distance(key, setting.key);
    return std::pair(
        std::min({whole, by_flag + 1, edit_distance(last_part(key), last_part(setting.key)) + 1}),
        whole);
  });
}

}  // namespace

Setting Setting::unrecorded() const {
  Setting copy = *this;
  copy.shapes_result = false;
  return copy;
}

Setting Setting::shown_as(std::string toml) const {
  Setting copy = *this;
  copy.example = std::move(toml);
  return copy;
}

Settings joined(std::initializer_list<Settings> lists) {
  Settings all;
  for (const Settings& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

Settings with_flags(Settings settings, std::initializer_list<KeyAndFlag> flags) {
  for (const auto& [key, flag] : flags) {
    const auto setting = std::ranges::find(settings, key, &Setting::key);
    VATBAKE_ASSERT(setting != settings.end());
    setting->flag = flag;
  }
  return settings;
}

Settings noting(Settings settings, std::set<std::string>& given) {
  for (Setting& setting : settings) {
    setting.set = [&given, key = setting.key, set = setting.set](const Value& value) {
      given.insert(key);
      return set(value);
    };
  }
  return settings;
}

void apply(const Settings& settings, const std::string& key, const Value& value) {
  if (const auto setting = std::ranges::find(settings, key, &Setting::key);
      setting != settings.end()) {
    if (setting->set(value)) return;
    throw Error(Fault::usage, "{}: {} is {}, and must be {}.", value.where, key, to_toml(value),
                setting->allowed);
  }
  const auto is_below = [&](const Setting& setting) { return setting.key.starts_with(key + "."); };
  if (value.type != Value::Type::table ||
      (value.items.empty() && !key.empty() && std::ranges::none_of(settings, is_below))) {
    throw Error(Fault::usage, "{}: {} is not a setting. Did you mean {}?", value.where, key,
                nearest_setting(settings, key).key);
  }
  for (const Value& item : value.items)
    apply(settings, key.empty() ? item.key : key + "." + item.key, item);
}

Value current_values(const Settings& settings) {
  Value table{Value::Type::table};
  for (const Setting& setting : settings) {
    Value& item = table.items.emplace_back(setting.get());
    item.key = setting.key;
    item.is_recorded = setting.shapes_result;
  }
  return table;
}

Value changed_values(const Settings& settings, const Settings& defaults) {
  Value table = current_values(settings);
  std::erase_if(table.items, [&](const Value& item) {
    const auto usual = std::ranges::find(defaults, item.key, &Setting::key);
    return usual != defaults.end() && to_toml(usual->get()) == to_toml(item);
  });
  return table;
}

}  // namespace vatbake
