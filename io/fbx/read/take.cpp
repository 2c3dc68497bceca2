#include "io/fbx/read/take.h"

#include <set>

#include "sim/geometry/transform.h"

namespace vatbake::io::fbx {
namespace {

constexpr double longest_range = 86'400;  // s; a longer one is how a tool writes "no end"

/// The file's rate, unless the keys were baked at one that its frames would miss.
double sampling_rate(const Take& take, double stated) {
  const Curve* densest = nullptr;
  for (const auto& [element, curve] : take.curves) {
    const auto rank = [](const Curve& c) { return std::pair(c.keys.size(), c.keys.back().time); };
    if (densest == nullptr || rank(curve) > rank(*densest)) densest = &curve;
  }
  if (densest == nullptr || densest->keys.size() < 3) return stated;
  std::vector<double> gaps;
  for (size_t i = 1; i < densest->keys.size(); ++i)
    gaps.push_back(densest->keys[i].time - densest->keys[i - 1].time);
  const double gap = median(gaps);
  const auto is_whole = [](double n) { return n > 0.5 && std::abs(n - std::round(n)) < 1e-4; };
  const bool is_baked =
      gap > 1.0 / 241 && gap < 1.0 / 23 &&
      std::ranges::all_of(gaps, [&](double each) { return is_whole(each / gap); });
  return is_baked && !is_whole(gap * stated) ? 1 / gap : stated;
}

/// Which of x, y and z a name such as "d|Y" or "d|DeformPercent" stands for.
size_t part_named(std::string_view name) {
  return name == "d|Y" ? 1 : 2 * static_cast<size_t>(name == "d|Z");
}

LayerValue read_layer_value(const Element& node, double tick_rate, Take& take) {
  LayerValue value{take.layers.size()};
  for (const Record& entry : (*node.record)["Properties70"].children) {
    if (entry.text().starts_with("d|")) value.still.at(part_named(entry.text())) = entry.number(4);
  }
  for (const auto& [source, part] : node.sources) {
    if (source->record->name != "AnimationCurve") continue;
    if (!take.curves.contains(source)) {
      Curve curve = read_curve(*source->record, tick_rate);
      if (curve.keys.empty()) continue;
      take.jumps = take.jumps || curve.jumps;
      take.curves.emplace(source, std::move(curve));
    }
    value.curves.at(part_named(part)) = &take.curves.at(source);
  }
  return value;
}

void add_layer(const Element& source, double tick_rate, Take& take) {
  const double mode = source.number("BlendMode", 0);
  TakeLayer layer{mode == 1 ? TakeLayer::Mode::replace : TakeLayer::Mode::add,
                  source.number("RotationAccumulationMode", 0) == 0,
                  source.number("ScaleAccumulationMode", 0) == 0, source.number("Weight", 100)};
  if (mode == 2) layer.mode = TakeLayer::Mode::mix;
  for (const Element* node : source.children("AnimationCurveNode")) {
    const LayerValue value = read_layer_value(*node, tick_rate, take);
    for (const auto& [owner, property] : node->targets) {
      if (property.empty() || owner->record->name == "AnimationLayer") continue;
      std::vector<LayerValue>& values = take.properties[{owner->id, property}];
      if (values.empty() || values.back().layer != value.layer) values.push_back(value);
    }
  }
  for (const auto& [node, property] : source.sources) {
    if (property == "Weight")
      layer.percent_curve = read_layer_value(*node, tick_rate, take).curves[0];
  }
  take.layers.push_back(layer);
}

void add_layers(const Element& stack, double tick_rate, Take& take) {
  const std::vector<const Element*> layers = stack.children("AnimationLayer");
  const auto is_solo = [](const Element* layer) { return layer->number("Solo", 0) != 0; };
  const bool has_solo = std::ranges::any_of(layers, is_solo);
  std::set<const Element*> seen;
  for (const Element* layer : layers) {
    const bool plays =
        layer->number("Mute", 0) == 0 && (!has_solo || is_solo(layer) || layer == layers[0]);
    if (plays && seen.insert(layer).second) {
      add_layer(*layer, tick_rate, take);
    } else {
      take.layers.emplace_back();  // so that no other is taken for the base layer
    }
  }
}

/// The range that the take states, or else that of its keys.
void set_range(Take& take, double tick_rate) {
  double start = take.stack->number("LocalStart", 0) / tick_rate;
  double stop = take.stack->number("LocalStop", 0) / tick_rate;
  if (!(stop > start && stop - start < longest_range)) {
    start = HUGE_VAL;
    stop = -HUGE_VAL;
    for (const auto& [element, curve] : take.curves) {
      start = std::min(start, curve.keys[0].time);
      stop = std::max(stop, curve.keys.back().time);
    }
  }
  take.start = start;
  take.duration = stop - start;
}

/// A power that keeps the sign of a mirrored scale.
Vec3 powered(const Vec3& scale, double power) {
  if (power == 0) return Vec3(1);
  const auto each = [&](double s) { return std::copysign(std::pow(std::abs(s), power), s); };
  return {each(scale.x), each(scale.y), each(scale.z)};
}

Vec3 combined(const Vec3& below, const Vec3& own, const TakeLayer& layer, double weight,
              Quantity quantity) {
  if (layer.mode == TakeLayer::Mode::replace) return own;
  const bool adds = layer.mode == TakeLayer::Mode::add;
  if (quantity == Quantity::scale && layer.multiplies_scales)
    return (adds ? below : powered(below, 1 - weight)) * powered(own, weight);
  const Vec3 by_parts = adds ? below + own * weight : mix(below, own, weight);
  const bool is_one_turn = weight == 0 || (adds ? own == Vec3(0) : weight == 1);
  if (quantity != Quantity::turn || !layer.composes_turns || is_one_turn) return by_parts;
  // Maya combines the angles as if in XYZ order, whatever the node's own order is.
  const Quat first = from_degrees(below);
  const Quat second = from_degrees(own);
  return euler_degrees(adds ? first * slerp(Quat(), second, weight) : slerp(first, second, weight),
                       by_parts);
}

}  // namespace

std::span<const LayerValue> Take::find(const Element& owner, std::string_view property) const {
  const auto found = properties.find({owner.id, property});
  return found == properties.end() ? std::span<const LayerValue>() : found->second;
}

bool Take::varies(std::span<const LayerValue> values) const {
  const auto moves = [](const Curve* curve) { return curve != nullptr && curve->varies; };
  return std::ranges::any_of(values, [&](const LayerValue& value) {
    return std::ranges::any_of(value.curves, moves) || moves(layers[value.layer].percent_curve);
  });
}

Vec3 Take::value(std::span<const LayerValue> values, Vec3 rest, double time,
                 Quantity quantity) const {
  for (const LayerValue& value : values) {
    const TakeLayer& layer = layers[value.layer];
    Vec3 own = rest;
    if (value.layer > 0 && layer.mode == TakeLayer::Mode::add)
      own = Vec3(quantity == Quantity::scale && layer.multiplies_scales ? 1 : 0);
    for (int i = 0; i < 3; ++i) {
      const Curve* curve = value.curves[static_cast<size_t>(i)];
      own[i] = curve != nullptr ? curve->at(start + time)
                                : value.still[static_cast<size_t>(i)].value_or(own[i]);
    }
    const double percent =
        layer.percent_curve != nullptr ? layer.percent_curve->at(start + time) : layer.percent;
    rest = value.layer == 0
               ? own
               : combined(rest, own, layer, std::clamp(percent / 100, 0.0, 1.0), quantity);
  }
  return rest;
}

double stated_rate(const Element& settings) {
  constexpr double ntsc = 1000.0 / 1001;
  constexpr std::array<double, 19> rates{
      30, 120, 100,  60,        50, 48, 30, 30,        30 * ntsc, 30 * ntsc,
      25, 24,  1000, 24 * ntsc, 30, 96, 72, 60 * ntsc, 120 * ntsc};
  const double mode = settings.number("TimeMode", 0);
  const double custom = settings.number("CustomFrameRate", 0);
  if (mode == custom_time_mode && custom >= 1 && custom <= 1000) return custom;
  const double rate = mode >= 0 && mode < rates.size() ? rates.at(static_cast<size_t>(mode)) : 30;
  return rate == 1000 ? 60 : rate;  // milliseconds are a unit of time, and not a frame rate
}

std::vector<Take> read_takes(const Scene& scene) {
  std::vector<Take> takes;
  takes.reserve(static_cast<size_t>(std::ranges::count_if(  // a take points into its own curves
      scene.in_order, [](const Element* each) { return each->record->name == "AnimationStack"; })));
  for (const Element* stack : scene.in_order) {
    if (stack->record->name != "AnimationStack") continue;
    Take take{stack};
    add_layers(*stack, scene.tick_rate, take);
    if (take.curves.empty()) continue;
    set_range(take, scene.tick_rate);
    take.rate = sampling_rate(take, stated_rate(scene.settings));
    takes.push_back(std::move(take));
  }
  return takes;
}

}  // namespace vatbake::io::fbx
