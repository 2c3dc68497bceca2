#include "bake/format/cloth.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/files/json.h"

namespace vatbake::bake {

nlohmann::ordered_json cloth_json(std::span<const sim::ClothReport> reports) {
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const sim::ClothReport& report : reports) {
    list.push_back({{"clip", report.clip},
                    {"stretch", report.stretch},
                    {"stretch_bound", report.stretch_bound},
                    {"penetration_m", report.penetration},
                    {"penetration_bound_m", report.penetration_bound},
                    {"entered", report.entered},
                    {"substeps", report.substeps}});
    if (report.seam) list.back()["seam"] = *report.seam;
    if (report.fit_error) list.back()["fit_error_m"] = *report.fit_error;
  }
  return list;
}

std::vector<sim::ClothReport> cloth_in(const nlohmann::json& manifest) {
  std::vector<sim::ClothReport> reports;
  for (const nlohmann::json& json : io::list_in(manifest, "cloth")) {
    const auto figure = [&](const char* key) {
      return json.contains(key) ? std::optional(json[key].get<double>()) : std::nullopt;
    };
    reports.push_back({json.at("clip"), json.at("stretch"), json.at("penetration_m"),
                       json.at("entered"), figure("seam"), figure("fit_error_m"),
                       json.at("substeps"), json.at("stretch_bound"),
                       json.at("penetration_bound_m")});
  }
  return reports;
}

std::string cloth_problem(const sim::ClothReport& report) {
  if (report.penetration > report.penetration_bound) {
    return fmt::format(
        "the cloth is {:.1f} cm inside {} in \"{}\". If it is trapped there, leave that out with "
        "collide.meshes or collide.ground, or leave the clip out",
        100 * report.penetration, report.entered, report.clip);
  }
  if (report.stretch <= report.stretch_bound) return {};
  return fmt::format(
      "the cloth stretches by {:.1f}% in \"{}\". Check that the clip does not pull its pins apart, "
      "or raise solver.max_substeps or fabric.max_stretch",
      100 * report.stretch, report.clip);
}

}  // namespace vatbake::bake
