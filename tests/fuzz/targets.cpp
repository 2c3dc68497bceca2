#include "tests/fuzz/targets.h"

#include <fstream>

#include "bake/bones/job.h"
#include "bake/collapse/job.h"
#include "bake/job/job_file.h"
#include "bake/verify/verify.h"
#include "io/fbx/read/scene.h"
#include "io/files/csv.h"
#include "io/obj/text.h"
#include "sim/fracture/hulls/bodies.h"
#include "tests/support/files.h"
#include "tests/support/solids.h"
#include "tests/support/system.h"

namespace vatbake::test {
namespace {

/// Beside a copy of the format 1 bake, so that a manifest finds its files.
io::Path as_file(const char* name, std::string_view bytes) {
  static const Scratch scratch;
  if (!std::filesystem::exists(scratch / "steps.obj"))
    copy_folder(source_file("tests/fixtures/format1"), scratch / "");
  std::ofstream(scratch / name, std::ios::binary) << bytes;
  return scratch / name;
}

void feed_job(std::string_view bytes) {
  io::Inputs inputs;
  const bake::JobFile file = bake::read_job_file(as_file("job.toml", bytes), inputs);
  bake::BonesJob bones;
  bake::CollapseJob collapse;
  const bool is_bones = file.kind && file.kind->text == "bones";
  const Settings settings = is_bones ? settings_of(bones) : settings_of(collapse);
  apply_job_file(settings, file, is_bones ? "bones" : "collapse");
  std::ignore = to_toml(current_values(settings));
}

void feed_model(std::string_view bytes) {
  Notes notes;
  if (bytes.starts_with("glTF") || bytes.starts_with('{')) {
    std::ignore = parts_of(io::decode_model(io::Bytes(bytes), "model.gltf", {}, notes).model);
  } else {
    std::ignore = io::tidy_obj(bytes, 8, notes);  // the rest of reading one is Assimp's
  }
}

void feed_fbx(std::string_view bytes) {
  Notes notes;
  std::ignore = io::fbx::read_scene(bytes);  // or it might go to another format's reader
  const io::ModelFile file = io::decode_model(io::Bytes(bytes), "model.fbx", {}, notes);
  std::ignore = parts_of(file.model);
}

/// A byte is a corner on a coarse grid, so that faces often touch, cross, repeat or have no area.
Mesh soup_of(std::string_view bytes) {
  Mesh mesh;
  for (const char byte : bytes.substr(0, std::min<size_t>(bytes.size() / 3, 24) * 3)) {
    const auto bits = static_cast<uint8_t>(byte);
    const double nudge = std::array{0.0, 1e-7, 1e-3, 0.37}.at(bits >> 6);
    mesh.positions.emplace_back((bits & 3) + nudge, ((bits >> 2) & 3) - nudge / 2,
                                ((bits >> 4) & 3) + nudge / 3);
    mesh.normals.emplace_back(0, 1, 0);
  }
  for (uint32_t i = 0; i < mesh.positions.size(); i += 3)
    mesh.triangles.push_back({{i, i + 1, i + 2}});
  return mesh;
}

/// The first byte picks the settings.
void feed_fracture(std::string_view bytes, bool cuts) {
  if (bytes.size() < 4) return;
  const auto bits = static_cast<uint8_t>(bytes[0]);
  const sim::RepairSettings repair{.holes = static_cast<sim::Holes>(bits % 3),
                                   .hollow = bits >= 192 ? 0.2 : 0};
  const CutSettings settings{.repair = repair,
                             .made_of = static_cast<MadeOf>(bits % made_of_traits.size()),
                             .dress{.rough = bits % 5 == 0 ? 1.0 : 0}};
  Broken result = broken(soup_of(bytes.substr(1)), cuts ? 2 + (bits >> 2) % 8 : 1, settings, bits);
  for (const Part& piece : result.pieces) {
    const auto is_sound = [](const Vec3& position) { return is_finite(position); };
    if (piece.mesh.triangles.empty() ||
        !std::all_of(piece.mesh.positions.begin(), piece.mesh.positions.end(), is_sound))
      throw std::logic_error("a piece is empty, or not finite");
  }
  if (cuts && !result.pieces.empty())
    std::ignore = sim::make_bodies(result.pieces, {}, result.notes);
}

}  // namespace

void feed(std::string_view target, std::string_view bytes) {
  try {
    if (target == "job") return feed_job(bytes);
    if (target == "model") return feed_model(bytes);
    if (target == "fbx") return feed_fbx(bytes);
    if (target == "repair" || target == "cut") return feed_fracture(bytes, target == "cut");
    if (target == "csv") {
      std::ignore = io::read_columns(bytes, std::array<std::string, 2>{"time", "x"});
    } else if (target == "manifest") {
      std::ignore =
          bake::verify(as_file(bytes.starts_with('[') ? "a_data.json" : "a.vat.json", bytes));
    } else {
      throw std::logic_error("there is no such target");
    }
  } catch (const Error&) {
    return;
  }
}

}  // namespace vatbake::test
