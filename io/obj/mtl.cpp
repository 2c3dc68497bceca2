#include "io/obj/mtl.h"

#include <map>

#include "io/files/text.h"
#include "io/obj/lines.h"
#include "sim/core/names.h"

namespace vatbake::io::obj {
namespace {

/// Takes up to three numbers from the start of the text. Those that it lacks stay as they are.
Vec3 take_numbers(std::string_view& text, Vec3 numbers) {
  for (int i = 0; i < 3; ++i) {
    std::string_view rest = text;
    const std::optional<float> number = number_in(take_word(rest));
    if (!number) break;
    numbers[i] = *number;
    text = rest;
  }
  return numbers;
}

/// One number stands for a grey.
Vec3 color_in(std::string_view text, const Vec3& fallback) {
  std::string_view first = text;
  const std::optional<float> grey = number_in(take_word(first));
  return grey ? take_numbers(text, Vec3(*grey)) : fallback;
}

std::optional<MapRole> map_role(const std::string& keyword, bool is_blenders) {
  static const std::map<std::string, MapRole> roles{{"map_kd", MapRole::color},
                                                    {"map_ke", MapRole::emission},
                                                    {"map_emissive", MapRole::emission},
                                                    {"norm", MapRole::normal},
                                                    {"map_kn", MapRole::normal},
                                                    {"map_pm", MapRole::metalness},
                                                    {"map_pr", MapRole::roughness},
                                                    {"map_d", MapRole::opacity},
                                                    {"map_ks", MapRole::other},
                                                    {"map_ns", MapRole::other},
                                                    {"map_bump", MapRole::other},
                                                    {"bump", MapRole::other},
                                                    {"disp", MapRole::other},
                                                    {"map_disp", MapRole::other},
                                                    {"refl", MapRole::other},
                                                    {"map_refl", MapRole::other}};
  static const std::map<std::string, MapRole> blenders_roles{{"map_refl", MapRole::metalness},
                                                             {"refl", MapRole::metalness},
                                                             {"map_ns", MapRole::roughness},
                                                             {"map_bump", MapRole::normal}};
  if (is_blenders && blenders_roles.contains(keyword)) return blenders_roles.at(keyword);
  return roles.contains(keyword) ? std::optional(roles.at(keyword)) : std::nullopt;
}

/// Options such as `-s 4 4` come before the file's name, which may hold spaces.
LooseMap map_in(std::string_view text, MapRole role) {
  static const std::set<std::string_view> with_numbers{"-s",  "-o",     "-t",     "-mm",
                                                       "-bm", "-boost", "-texres"};
  static const std::set<std::string_view> with_word{"-clamp",   "-blendu", "-blendv",    "-cc",
                                                    "-imfchan", "-type",   "-colorspace"};
  Vec3 scale(1);
  Vec3 move(0);
  bool clamps = false;
  for (std::string_view rest = text;; text = rest) {
    const std::string_view option = take_word(rest);
    if (with_numbers.contains(option)) {
      const Vec3 numbers = take_numbers(rest, Vec3(option == "-s" ? 1 : 0));
      if (option == "-s") scale = numbers;
      if (option == "-o") move = numbers;
    } else if (with_word.contains(option)) {
      clamps = (take_word(rest) == "on" && option == "-clamp") || clamps;
    } else {
      break;
    }
  }
  LooseMap map{role,
               std::string(unquoted(trimmed(text))),
               {},
               placed_from_below({move.x, move.y}, {scale.x, scale.y}, 0)};
  if (clamps) map.placing.sampler = {Sampler::clamp, Sampler::clamp};
  return map;
}

Surface surface_of(std::span<const Line> lines, bool is_blenders) {
  Surface surface{std::string(lines[0].rest), Vec3(0.6)};
  std::map<std::string, std::string_view> stated;
  for (const Line& line : lines) {
    const std::string keyword = lower_case(line.keyword);
    stated[keyword] = line.rest;
    if (const std::optional<MapRole> role = map_role(keyword, is_blenders);
        role && !line.rest.empty())
      surface.maps.push_back(map_in(line.rest, *role));
  }
  const auto number = [&](const char* keyword, double fallback) {
    return color_in(stated[keyword], Vec3(fallback)).x;
  };
  surface.color = color_in(stated["kd"], surface.color);
  surface.emission = color_in(stated["ke"], surface.emission);
  const double opacity = number("d", 1 - number("tr", 0));
  surface.opacity = opacity > 0 ? opacity : 1;  // some exporters write 0 on every material
  surface.roughness = number("pr", 1 - std::sqrt(std::max(number("ns", 0), 0.0) / 1000));
  // Blender marks a metal as a mirror, and puts its metalness in the ambient colour.
  const bool is_metal = is_blenders && (number("illum", 0) == 3 || number("illum", 0) == 6);
  surface.metalness = number("pm", is_metal ? number("ka", 1) : 0);
  return surface;
}

void add_library(const Path& path, const Sidecars& sidecars, std::vector<Surface>& surfaces) {
  const std::string text = as_utf8(read_start(path, 1).empty() ? Bytes() : read_file(path));
  std::vector<std::vector<Line>> blocks;
  for_each_line(text, 1, [&](const Line& line) {
    if (line.keyword == "newmtl") blocks.emplace_back();
    if (!blocks.empty()) blocks.back().push_back(line);
  });
  for (const std::vector<Line>& lines : blocks) {
    for (LooseMap& map :
         surfaces.emplace_back(surface_of(lines, text.starts_with("# Blender"))).maps) {
      // An image is named from the library's folder, which may not be the model's.
      if (path.parent_path() == sidecars.folder) continue;
      if (const auto found = Sidecars{path.parent_path(), sidecars.inputs}.find(map.reference))
        map.reference = std::filesystem::absolute(*found).string();
    }
  }
}

}  // namespace

std::vector<Surface> read_libraries(std::string_view names, Import& import) {
  std::vector<Surface> surfaces;
  const auto add = [&](std::string_view name) {
    const std::optional<Path> path = import.sidecars.find(name);
    if (path) add_library(*path, import.sidecars, surfaces);
    return path.has_value();
  };
  // The line is one name with spaces in it, or several names.
  if (add(unquoted(names))) return surfaces;
  for (std::string_view rest = trimmed(names); !rest.empty(); rest = trimmed(rest)) {
    const size_t next = lower_case(rest).find(rest[0] == '"' ? "\" " : ".mtl ");
    const std::string_view name =
        unquoted(take_until(rest, next == std::string::npos ? next : rest.find(' ', next)));
    if (add(name)) continue;
    import.notes.warn(
        "missing_materials",
        fmt::format("Cannot find \"{}\", so its materials are grey. Put it beside the model.",
                    name));
  }
  return surfaces;
}

}  // namespace vatbake::io::obj
