#include "sim/pose/scope.h"

#include "sim/core/error.h"
#include "sim/core/names.h"

namespace vatbake::sim {
namespace {

/// The longest pattern wins, so "*" is a default wherever it stands.
const Signal& chosen(const Signal& signal, const std::string& clip) {
  if (signal.choices.empty()) return signal;
  const Signal* best = nullptr;
  for (const Signal& choice : signal.choices) {
    if (matches(choice.clips, clip) &&
        (best == nullptr || choice.clips.size() > best->clips.size()))
      best = &choice;
  }
  if (best == nullptr)
    throw Error(Fault::usage,
                R"(a value that is set by clip has none for "{}". Add one, or "*" for the rest.)",
                clip);
  return chosen(*best, clip);
}

}  // namespace

std::vector<size_t> Scope::bones(std::span<const std::string> patterns) const {
  std::vector<size_t> found = find_bones(rig, patterns);
  for (size_t& bone : found) bone = side(bone);
  std::ranges::sort(found);
  return found;
}

Series Scope::series(const Signal& given) const {
  const Signal& signal = chosen(given, take.name);
  Series result{std::vector<Vec3>(take.ticks), signal.is_point};
  if (signal.name.empty()) {
    for (size_t tick = 0; tick < take.ticks; ++tick)
      result.values[tick] = value_at(signal.keys, take.time_of(tick));
    return result;
  }
  for (const std::string& name :
       {is_mirrored ? other_side(signal.name) : signal.name, signal.name}) {
    if (parameters.contains(name)) return parameters.at(name);
  }
  if (std::ranges::count(rig.names, signal.name) == 0) {
    std::vector<std::string> known = rig.names;
    for (const auto& [name, values] : parameters) known.push_back(name);
    throw MissingBone(Fault::usage, "there is no parameter or bone \"{}\".{}", signal.name,
                      did_you_mean(signal.name, known));
  }
  const size_t followed = bone(signal.name);
  for (size_t tick = 0; tick < take.ticks; ++tick)
    result.values[tick] = take.world(followed, tick).move;
  return {result.values, true};
}

std::vector<double> Scope::numbers(const Signal& signal) const {
  const Series found = series(signal);
  if (found.is_point)
    throw Error(Fault::usage, "\"{}\" is a point, where a number is needed.",
                chosen(signal, take.name).name);
  std::vector<double> result;
  for (const Vec3& value : found.values) result.push_back(value.x);
  return result;
}

std::vector<Vec3> Scope::vectors(const Signal& signal) const {
  Series found = series(signal);
  if (!found.is_point)
    throw Error(Fault::usage, "\"{}\" is a number, where a point is needed.",
                chosen(signal, take.name).name);
  return std::move(found.values);
}

std::vector<Vec3> Scope::places(const Signal& signal) const {
  std::vector<Vec3> found = vectors(signal);
  if (!chosen(signal, take.name).name.empty()) return found;
  for (Vec3& place : found) place = reflected(place);
  return found;
}

}  // namespace vatbake::sim
