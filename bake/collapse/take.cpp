#include "bake/collapse/take.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bake/job/describe.h"
#include "bake/job/toml.h"
#include "bake/verify/load.h"
#include "io/files/json.h"
#include "sim/collapse/moments.h"
#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

using Recorded = std::map<std::string, std::string>;

constexpr double same_place = 0.01;     // of a piece's diameter, or of the model's size
constexpr double half_rounding = 1e-3;  // of a pivot's distance from the origin

Recorded recorded_in(const nlohmann::json& settings) {
  Recorded recorded;
  for (const auto& [key, value] : settings.items())
    recorded[key] = value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return recorded;
}

Recorded recorded_now(const Settings& settings) {
  return recorded_in(recorded_values(settings));
}

std::optional<size_t> recorded_count(const Take& take, const std::string& key) {
  const auto found = take.settings.find(key);
  if (found == take.settings.end()) return std::nullopt;
  const auto value = nlohmann::json::parse(found->second);
  return value.is_number_unsigned() ? std::optional(value.get<size_t>()) : std::nullopt;
}

/// In the model's space, with the UV sets that the model had.
std::vector<Part> parts_in(const Bake& bake) {
  const Manifest& manifest = bake.manifest;
  std::vector<std::vector<Triangle>> triangles(manifest.layout.pieces);
  for (const Triangle& triangle : bake.mesh.triangles)
    triangles[piece_of(bake.mesh.uv_sets[manifest.lookup_uv][triangle.corners[0]]).value()]
        .push_back(triangle);
  std::vector<Part> parts;
  for (size_t i = 0; i < triangles.size(); ++i) {
    Mesh mesh = with_triangles(bake.mesh, std::move(triangles[i]));
    mesh.uv_sets.erase(mesh.uv_sets.begin() + static_cast<std::ptrdiff_t>(manifest.lookup_uv));
    for (Vec3& position : mesh.positions) position += manifest.origin;
    parts.push_back(
        {manifest.piece_names.empty() ? fmt::format("piece_{}", i) : manifest.piece_names[i],
         std::move(mesh)});
  }
  return parts;
}

Motion columns_of(const Bake& bake, size_t first, size_t count) {
  Motion motion{bake.manifest.fps, bake.manifest.layout.frames};
  for (size_t i = first; i < first + count; ++i)
    motion.pivots.push_back(pivot_of(bake, i) + bake.manifest.origin);
  for (size_t frame = 0; frame < motion.frames; ++frame) {
    for (size_t i = first; i < first + count; ++i)
      motion.placements.push_back(stored_placement(bake, i, frame));
  }
  return motion;
}

std::string first_difference(const Take& take, const Pieces& pieces, std::span<const Body> bodies) {
  if (take.pieces != bodies.size())
    return fmt::format("it has {}, and this job makes {}", counted(take.pieces, "piece"),
                       bodies.size());
  const Manifest& manifest = take.bake.manifest;
  for (size_t i = 0; i < take.pieces; ++i) {
    const std::string name = io::valid_utf8(pieces.parts[i].name);
    if (!manifest.piece_names.empty() && manifest.piece_names[i] != name)
      return fmt::format(R"(its piece {} is "{}", and this job's is "{}")", i,
                         manifest.piece_names[i], name);
    const Vec3 pivot = pivot_of(take.bake, i);
    const double gap = (pivot + manifest.origin - bodies[i].mass.center).length();
    if (gap > same_place * diameter_of(bodies[i]) + half_rounding * pivot.length())
      return fmt::format("the centre of \"{}\" is {:.3g} m from where it was", name, gap);
  }
  return {};
}

/// Of those that decide what the pieces are.
std::vector<std::string> changed_settings(const Take& take, CollapseJob& job) {
  Recorded now = recorded_now(joined({job_settings(job, ""), settings_of(job.pieces)}));
  for (const Setting& look : settings_of(job.pieces.dress)) now.erase(look.key);
  const Recorded scenery = recorded_now(settings_of(job.scenery));
  for (const char* key : {"colliders.nodes", "colliders.bake"}) now[key] = scenery.at(key);
  CollapseJob usual;
  Recorded then = take.settings;
  // A setting that its version lacked had what is now the default.
  if (!then.empty()) then.merge(recorded_now(settings_of(usual)));
  std::vector<std::string> changes;
  for (const auto& [key, value] : now) {
    if (then.contains(key) && then[key] != value)
      changes.push_back(fmt::format("{} was {} and is now {}", key, then[key], value));
  }
  return changes;
}

bool has_same_bounds(const Take& take, const Pieces& pieces) {
  const Box3 then = bounds_of(std::span<const Part>(parts_in(take.bake)).first(take.pieces));
  const Box3 now = bounds_of(pieces.parts);
  return std::max((then.min - now.min).length(), (then.max - now.max).length()) <
         same_place * longest_side(now);
}

}  // namespace

Take read_take(const io::Path& path, const std::vector<std::string>& props, io::Inputs& inputs,
               Notes& /*notes*/) {
  LoadedBake loaded = load_sound_bake(path);
  for (const io::Path& file : loaded.files) inputs.note(file);
  Take take{path.string(), std::move(loaded.bake.value())};
  const Manifest& manifest = take.bake.manifest;
  if (manifest.mode != Mode::rigid || !take.bake.scale.texels.empty())
    throw Error(Fault::input, "{}: is not a collapse. Give --lock a bake of `vatbake collapse`.",
                take.path);
  if (!loaded.is_converted) {
    const nlohmann::json json = io::parse_json(inputs.read(loaded.files[0]), "manifest");
    take.version = json.contains("version") && json["version"].is_string() ? json["version"] : "";
    take.settings = recorded_in(json.value("settings", nlohmann::json::object()));
  }
  const std::vector<std::string>& names = manifest.piece_names;
  if (props.size() >= manifest.layout.pieces ||
      (!names.empty() && !std::ranges::equal(std::span(names).last(props.size()), props)))
    throw Error(Fault::input,
                "{}: cannot be locked, as this job bakes {} and the take does not. Give the "
                "take's colliders and projectiles.",
                take.path, some_of(props));
  take.pieces = manifest.layout.pieces - props.size();
  const size_t chips = recorded_count(take, "chips").value_or(0);
  if (chips < take.pieces && chips > 0 && !names.empty() && names[take.pieces - chips] == "chip_0")
    take.chips = chips;
  take.pieces -= take.chips;
  return take;
}

void adopt_settings(const Take& take, CollapseJob& job, Notes& notes) {
  const Settings settings = settings_of(job);
  const Recorded now = recorded_now(settings);
  std::vector<std::string> overruled;
  for (const std::string key : {"frames", "fps", "physics.gravity_scale", "floor.kind",
                                "ending.debris", "ending.duration", "ending.fit", "ending.trim"}) {
    const auto then = take.settings.find(key);
    if (then == take.settings.end() || then->second == now.at(key)) continue;
    if (job.given.contains(key)) overruled.push_back(key);
    apply(settings, key, parse_argument(then->second, take.path));
  }
  job.motion.fps = take.bake.manifest.fps;
  if (!overruled.empty())
    notes.warn("locked_settings",
               fmt::format("The take is locked, so it keeps its own {}.", some_of(overruled)),
               overruled.size());
  const auto made = take.settings.find("edit");
  for (sim::Edit& edit : job.revise.edits) {
    sim::ReviseSettings alone{.edits = {edit}};
    const std::string list = recorded_now(settings_of(alone)).at("edit");
    edit.is_made = made != take.settings.end() &&
                   made->second.find(list.substr(1, list.size() - 2)) != std::string::npos;
  }
}

bool fits_take(const Take& take, CollapseJob job, const Pieces& pieces,
               std::span<const Body> bodies) {
  const std::string difference = first_difference(take, pieces, bodies);
  if (difference.empty()) return true;
  const std::vector<std::string> changes = changed_settings(take, job);
  if (changes.empty() && pieces.cut && take.version != version() && has_same_bounds(take, pieces))
    return false;
  throw Error(Fault::input, "the take {} has other pieces: {}. {}", take.path, difference,
              changes.empty()
                  ? "The model has changed, or what the job removes or bakes in with it. Give the "
                    "take's model and job, or drop --lock."
                  : fmt::format("{}. Put that back, or drop --lock.", fmt::join(changes, "; ")));
}

Pieces pieces_of_take(const Take& take, Notes& notes) {
  notes.info("take_pieces", "The take was cut by another version, so its own pieces are used.");
  Pieces pieces{parts_in(take.bake), std::vector(take.pieces, MadeOf::stone), take.bake.palette};
  pieces.parts.resize(take.pieces);
  const auto inside = take.settings.find("inside.material");
  std::vector<Material>& materials = pieces.palette.materials;
  for (size_t i = 0; i < materials.size(); ++i) {
    for (TextureMap& map : materials[i].maps)
      map.uv_set -= map.uv_set > take.bake.manifest.lookup_uv ? 1 : 0;
    if (inside != take.settings.end() && inside->second == '"' + materials[i].name + '"')
      pieces.earlier_inside = i;
  }
  return pieces;
}

bool keeps_chips(const Take& take, size_t wanted) {
  if (wanted == take.chips || wanted == recorded_count(take, "chips")) return true;
  if (wanted == 0 || take.bake.manifest.clips.size() < 2) return false;
  throw Error(Fault::usage,
              "the take {} has stages, so its {} cannot be made anew. Give --chips {} or 0.",
              take.path, counted(take.chips, "chip"), take.chips);
}

sim::Chips chips_of_take(const Take& take) {
  sim::Chips chips{.motion = columns_of(take.bake, take.pieces, take.chips)};
  if (take.chips == 0) return chips;
  const std::vector<Part> parts = parts_in(take.bake);
  std::vector<TrianglePoints> triangles;
  std::vector<size_t> owners;
  for (size_t i = 0; i < take.pieces; ++i) {
    std::ranges::copy(triangles_of(parts[i].mesh), std::back_inserter(triangles));
    owners.resize(triangles.size(), i);
  }
  const TriangleTree tree(std::move(triangles));
  for (size_t i = 0; i < take.chips; ++i) {
    const Mesh& mesh = parts[take.pieces + i].mesh;
    Polytope hull{mesh.positions};
    for (const Triangle& triangle : mesh.triangles) {
      const auto [a, b, c] = triangle.corners;
      const Vec3 normal = mesh.normals[a];
      hull.faces.push_back({{normal, normal.dot(mesh.positions[a])}, {a, b, c}});
    }
    const Body& chip =
        chips.bodies.emplace_back(Body{mass_properties(mesh, mesh.positions[0]), {hull}});
    // Of two pieces that share a crack, the chip is behind the face of its own.
    const std::optional<Hit> exit = tree.first_hit(chip.mass.center, {0, 1, 0});
    chips.parents.push_back(
        owners[exit ? exit->triangle : tree.nearest(chip.mass.center).triangle]);
  }
  return chips;
}

sim::Outcome outcome_of_take(const Take& take, const StagedBuilding& staged,
                             const sim::CollapseSettings& collapse, size_t events) {
  const Manifest& manifest = take.bake.manifest;
  sim::Outcome outcome{.motion = columns_of(take.bake, 0, take.pieces),
                       .backdrop = moved_by(manifest.backdrop, manifest.origin)};
  outcome.motion.clips = manifest.clips;
  sim::Backdrop& backdrop = outcome.backdrop;
  if (!backdrop.ground_level)
    backdrop.ground_level =
        collapse.floor.ground_level.value_or(bounds_of(staged.pieces->parts).min.y);
  if (!backdrop.gravity) backdrop.gravity = collapse.physics.gravity_scale * earth_gravity;
  for (size_t i = 0; i < take.pieces; ++i) {
    const std::optional<size_t> frame = sim::first_move(outcome.motion, i);
    outcome.releases.push_back(frame ? std::optional(static_cast<double>(*frame) / manifest.fps)
                                     : std::nullopt);
  }
  if (events == 0) return outcome;
  if (recorded_count(take, "events.count") != events) {
    outcome.events = events_seen_in(outcome, staged.building());
    return outcome;
  }
  for (Event event : take.bake.events) {
    event.position += manifest.origin;
    if (event.kind <= EventKind::impact && event.piece < take.pieces)
      outcome.events.push_back(event);
  }
  return outcome;
}

sim::Outcome finish_take(sim::Outcome outcome, const Take& take, const sim::Chips& chips,
                         bool are_kept, const Scenery& scenery, const sim::EndingSettings& ending) {
  add_columns(outcome.motion, chips.motion);
  outcome.releases.resize(take.pieces + chips.bodies.size(), 0.0);
  if (!are_kept) clear_debris(chips.bodies, take.pieces, ending, outcome);
  const size_t first = take.pieces + take.chips;
  const size_t props = take.bake.manifest.layout.pieces - first;
  add_columns(outcome.motion, columns_of(take.bake, first, props));
  const size_t colliders = scenery.baked_colliders.size();
  outcome.thrown = columns_of(take.bake, first + colliders, props - colliders);
  return outcome;
}

}  // namespace vatbake::bake
