// A bake's materials, as the kits' scripts and shaders take them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "bake/format/bake.h"

namespace vatbake::bake {

/// The maps that the kits' own materials show, and their names there.
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kit_maps{{
    {slot::base_color, "base_color"},
    {slot::normal, "normal"},
    {slot::emissive, "emissive"},
    {slot::metallic_roughness, "metallic_roughness"},
    {slot::occlusion, "occlusion"},
}};

/// Of all the bake's meshes. Materials of one name are taken to be the same.
[[nodiscard]] Palette engine_palette(const Bake& bake);

[[nodiscard]] std::string image_name(const std::string& id, const Palette& palette, size_t image);

/// What Godot's importer loses: how strong each map is, and where it lies. A map on a UV set past
/// `last_uv_set` reads set 0.
[[nodiscard]] nlohmann::ordered_json mapping_json(const Material& material, size_t last_uv_set);

/// All of it.
[[nodiscard]] nlohmann::ordered_json surface_json(const Material& material, const Palette& palette,
                                                  const std::string& id, size_t last_uv_set);

}  // namespace vatbake::bake
