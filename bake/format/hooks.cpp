#include "bake/format/hooks.h"

#include <nlohmann/json.hpp>

#include "io/files/json.h"
#include "sim/core/error.h"

namespace vatbake::bake {

Transform socket_at(const Bake& bake, const Socket& socket, size_t frame) {
  const Placement placement = play(bake, socket.piece, static_cast<double>(frame));
  return {place(socket.position, pivot_of(bake, socket.piece), placement),
          Quat(placement.rotation) * socket.rotation};
}

nlohmann::ordered_json hooks_json(const Bake& bake, const Mat4& to_engine) {
  using Json = nlohmann::ordered_json;
  const auto tidy = [](double value) { return std::round(value * 1e5) / 1e5; };
  Json json{{"events", Json::array()}, {"sockets", Json::array()}};
  for (const Event& event : bake.events) {
    const Vec3 at = event.position * to_engine;
    json["events"].push_back({{"kind", event.kind == EventKind::release ? "release" : "impact"},
                              {"time", tidy(event.time)},
                              {"position", {tidy(at.x), tidy(at.y), tidy(at.z)}},
                              {"strength", tidy(event.strength)},
                              {"piece", event.piece}});
  }
  const double signed_unit =
      std::cbrt(to_engine.determinant());  // a mirror reverses an axis of turning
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

std::vector<Event> read_events(std::string_view text) {
  const nlohmann::json json = io::parse_json(text, "list of events");
  std::vector<Event> events;
  try {
    for (const nlohmann::json& event : json.at("events")) {
      const auto [x, y, z] = event.at("position").get<std::array<double, 3>>();
      events.push_back({event.at("kind") == "release" ? EventKind::release : EventKind::impact,
                        event.at("time"),
                        {x, y, z},
                        event.at("strength"),
                        event.at("piece")});
    }
  } catch (const nlohmann::json::exception& error) {
    throw Error(Fault::input, "is not a sound list of events: {}. Bake again.",
                io::reason_of(error));
  }
  return events;
}

}  // namespace vatbake::bake
