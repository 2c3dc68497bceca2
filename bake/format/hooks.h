// NAME_events.json: when things break and hit, and where each socket is in each frame.
#pragma once

#include "bake/format/bake.h"

namespace vatbake::bake {

[[nodiscard]] Transform socket_at(const Bake& bake, const Socket& socket, size_t frame);

/// `to_engine` may mirror and scale.
[[nodiscard]] nlohmann::ordered_json hooks_json(const Bake& bake, const Mat4& to_engine = {});

/// For the players that draw dust themselves.
[[nodiscard]] nlohmann::ordered_json hooks_with_dust(const Bake& bake);

[[nodiscard]] std::vector<Event> read_events(std::string_view text);

}  // namespace vatbake::bake
