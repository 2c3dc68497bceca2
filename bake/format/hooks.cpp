#include "bake/format/hooks.h"

#include <nlohmann/json.hpp>

#include "bake/format/dust.h"
#include "io/files/json.h"
#include "sim/core/error.h"

namespace vatbake::bake {
namespace {

/// The first if it is none of them.
template <class Kind, class Names>
Kind kind_named(const Names& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  return static_cast<Kind>(found == names.end() ? 0 : found - names.begin());
}

/// Earlier releases wrote only the first five fields.
Event event_from(const nlohmann::json& json) {
  const auto vector = [](const std::array<double, 3>& v) { return Vec3(v[0], v[1], v[2]); };
  Event event{kind_named<EventKind>(event_kind_names, json.at("kind")), json.at("time"),
              vector(json.at("position")), json.at("strength"), json.at("piece")};
  if (!json.contains("size")) return event;
  event.velocity = vector(json.at("velocity"));
  event.size = json.at("size");
  event.made_of = kind_named<MadeOf>(made_of_names(), json.at("material"));
  event.color = vector(json.at("color"));
  return event;
}

}  // namespace

Transform socket_at(const Bake& bake, const Socket& socket, size_t frame) {
  const Placement placement = play(bake, socket.piece, static_cast<double>(frame));
  return {place(socket.position, pivot_of(bake, socket.piece), placement),
          Quat(placement.rotation) * socket.rotation};
}

nlohmann::ordered_json hooks_json(const Bake& bake, const Mat4& to_engine) {
  using Json = nlohmann::ordered_json;
  const auto tidy = [](double value) { return std::round(value * 1e5) / 1e5; };
  Json json{{"events", Json::array()}, {"sockets", Json::array()}};
  const auto triple = [&](const Vec3& v) { return Json{tidy(v.x), tidy(v.y), tidy(v.z)}; };
  const double signed_unit =
      std::cbrt(to_engine.determinant());  // a mirror reverses an axis of turning
  for (const Event& event : bake.events) {
    json["events"].push_back({{"kind", event_kind_names.at(static_cast<size_t>(event.kind))},
                              {"time", tidy(event.time)},
                              {"position", triple(event.position * to_engine)},
                              {"strength", tidy(event.strength)},
                              {"piece", event.piece},
                              {"velocity", triple(event.velocity * to_engine)},
                              {"size", tidy(event.size * std::abs(signed_unit))},
                              {"material", traits_of(event.made_of).name},
                              {"color", triple(event.color)}});
  }
  for (const Socket& socket : bake.manifest.sockets) {
    std::vector<double> numbers;
    for (size_t frame = 0; frame < bake.manifest.layout.frames; ++frame) {
      const Transform now = socket_at(bake, socket, frame);
      const Vec3 at = now.move * to_engine;
      const Vec3 axis = now.turn.v * to_engine / signed_unit;
      for (const double number : {at.x, at.y, at.z, axis.x, axis.y, axis.z, now.turn.r})
        numbers.push_back(tidy(number));
    }
    json["sockets"].push_back(
        {{"name", socket.name}, {"piece", socket.piece}, {"frames", numbers}});
  }
  return json;
}

nlohmann::ordered_json hooks_with_dust(const Bake& bake) {
  nlohmann::ordered_json json = hooks_json(bake);
  if (nlohmann::ordered_json dust = dust_json(dust_of(bake)); !dust.is_null())
    json["dust"] = std::move(dust);
  return json;
}

std::vector<Event> read_events(std::string_view text) {
  const nlohmann::json json = io::parse_json(text, "list of events");
  std::vector<Event> events;
  try {
    for (const nlohmann::json& event : json.at("events")) {
      events.push_back(event_from(event));
    }
  } catch (const nlohmann::json::exception& error) {
    throw Error(Fault::input, "is not a sound list of events: {}. Bake again.",
                io::reason_of(error));
  }
  return events;
}

}  // namespace vatbake::bake
