#include "bake/verify/load.h"

#include <algorithm>
#include <array>

#include "bake/format/digits.h"
#include "bake/format/hooks.h"
#include "bake/verify/sidefx.h"
#include "io/model/reader.h"
#include "io/os/crash.h"
#include "sim/core/error.h"
#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

struct BakeFiles {
  std::map<std::string, std::string> hashes;  // by role
  std::map<std::string, StoredTexture> textures;
  std::map<std::string, Model> meshes;
  std::map<std::string, Model> lods;
  Notes mesh_notes;
  std::vector<Event> events;
  Rubble rubble;
  size_t bytes = 0;
};

Rubble rubble_in(const Model& model) {
  Rubble rubble;
  for (Part& part : parts_of(model)) {
    if (part.name.starts_with("UCX_")) {
      rubble.hulls.push_back(std::move(part.mesh));
    } else {
      append(rubble.mesh, std::move(part.mesh));
    }
  }
  return rubble;
}

auto role_named(std::string_view name) {
  return std::ranges::find(texture_roles, name, &TextureRole::name);
}

BakeFiles read_bake_files(const Manifest& manifest, const io::Path& folder) {
  BakeFiles files;
  for (const auto& entry : manifest.files) {
    const std::string& role = entry.first;
    const io::Path path = folder / entry.second;
    const io::Bytes bytes = io::read_file(path);
    const io::CrashBlame blame(path);
    files.hashes[role] = io::hash_of(bytes);
    files.bytes += bytes.size();
    if (role.starts_with("mesh") && !role.ends_with("fbx"))
      files.meshes[role] = io::decode_model(bytes, path, {}, files.mesh_notes).model;
    if (std::ranges::count(manifest.lods, role, &LodEntry::role) > 0)
      files.lods[role] = io::decode_model(bytes, path, {}, files.mesh_notes).model;
    if (role == "rubble")
      files.rubble = rubble_in(io::decode_model(bytes, path, {}, files.mesh_notes).model);
    if (role == "events") files.events = blaming(path.string(), [&] { return read_events(bytes); });
    if (role_named(role) != texture_roles.end()) {
      files.textures[role] = blaming(path.string(), [&] { return decode_texture(bytes); });
    }
  }
  return files;
}

Check check_hashes(const Manifest& manifest, const BakeFiles& files) {
  if (manifest.hashes.empty())
    return {"hashes", Status::warning, "the manifest has none, so a mix of two bakes could pass"};
  std::vector<std::string> changed;
  for (const auto& [role, name] : manifest.files) {
    const auto stated = manifest.hashes.find(role);
    if (stated == manifest.hashes.end() || stated->second != files.hashes.at(role))
      changed.push_back(name);
  }
  return hash_check(changed, files.hashes.size());
}

/// People edit kits, and delete those that they have copied, so this only warns.
Check check_kits(const Manifest& manifest, const io::Path& folder) {
  std::vector<std::string> changed;
  for (const auto& [path, hash] : manifest.kit_hashes) {
    try {
      if (io::hash_of(io::read_file(folder / path)) != hash) changed.push_back(path);
    } catch (const Error&) {
      changed.push_back(path);
    }
  }
  Check check = hash_check(changed, manifest.kit_hashes.size());
  return {"kits", changed.empty() ? Status::ok : Status::warning, check.detail};
}

std::string storage_problem(const Manifest& manifest, const BakeFiles& files) {
  for (const auto& [role, stored] : files.textures) {
    const std::string& name = manifest.files.at(role);
    if (!stored.problem.empty()) return name + " " + stored.problem;
    if (stored.precision != manifest.precision.value_or(stored.precision) ||
        (stored.precision == Precision::byte && !manifest.precision))
      return name + " is not of the manifest's precision";
  }
  return {};
}

std::string size_problem(const Manifest& manifest, const BakeFiles& files) {
  const Layout& layout = manifest.layout;
  if (layout.width > layout.pieces ||
      layout.rows != (layout.pieces + layout.width - 1) / layout.width ||
      manifest.stated_height != layout.rows * layout.frames) {
    return fmt::format("a texture of {} x {} with {} a frame does not fit {} in {}", layout.width,
                       manifest.stated_height, counted(layout.rows, "row"),
                       counted(layout.pieces, "piece"), counted(layout.frames, "frame"));
  }
  if (!manifest.piece_names.empty() && manifest.piece_names.size() != layout.pieces) {
    return fmt::format("the manifest names {} of {}", manifest.piece_names.size(),
                       counted(layout.pieces, "piece"));
  }
  for (const auto& [role, stored] : files.textures) {
    const Texel size(stored.texture.width, stored.texture.height);
    const Texel wanted = stored_size(*role_named(role), layout, stored.precision);
    if (size == wanted || size == padded(wanted)) continue;
    return fmt::format("{} is {} x {}, and the manifest says {} x {}", manifest.files.at(role),
                       size.x, size.y, wanted.x, wanted.y);
  }
  return {};
}

std::string finite_problem(const Manifest& manifest, const BakeFiles& files) {
  for (const auto& [role, stored] : files.textures) {
    const std::vector<Vec4f>& texels = stored.texture.texels;
    for (size_t i = 0; i < texels.size(); ++i) {
      if (is_finite(texels[i])) continue;
      return fmt::format("{} has a value that is not a number at column {}, row {}",
                         manifest.files.at(role), i % stored.texture.width,
                         i / stored.texture.width);
    }
  }
  const auto& notes = files.mesh_notes.all;
  const bool mended = std::ranges::count(notes, "mended_attributes", &Note::code) > 0;
  return mended ? "the mesh has normals, tangents, UVs or colours that are not usable numbers" : "";
}

std::string weight_problem(const Manifest& manifest, const Mesh& mesh) {
  if (manifest.lookup_uv + 1 >= mesh.uv_sets.size())
    return fmt::format("it has no UV set {}", manifest.lookup_uv + 1);
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    for (const auto& [bone, weight] :
         weights_of(mesh.uv_sets[manifest.lookup_uv][i], mesh.uv_sets[manifest.lookup_uv + 1][i])) {
      if (bone >= manifest.layout.pieces || !std::isfinite(weight))
        return "a vertex has no weight, or names no bone";
    }
  }
  return {};
}

/// A LOD need not have every piece.
std::string mesh_problem(const Manifest& manifest, const Model& model, bool is_lod) {
  const auto mesh_nodes =
      std::ranges::count_if(model.nodes, [](const Node& node) { return node.mesh.has_value(); });
  if (mesh_nodes != 1 || model.meshes.size() != 1)
    return fmt::format("it has {} mesh nodes, not one", mesh_nodes);
  if (std::ranges::any_of(model.nodes, [](const Node& node) { return node.local != Mat4(); }))
    return "its node has a transform";
  const Mesh& mesh = model.meshes[0];
  if (manifest.lookup_uv >= mesh.uv_sets.size())
    return fmt::format("it has no UV set {}", manifest.lookup_uv);
  if (manifest.mode == Mode::bone) return weight_problem(manifest, mesh);
  const std::vector<Vec2f>& uvs = mesh.uv_sets[manifest.lookup_uv];
  std::vector<bool> seen(manifest.layout.pieces, is_lod);
  for (const Triangle& triangle : mesh.triangles) {
    const auto [a, b, c] = triangle.corners;
    if (manifest.mode == Mode::rigid &&
        (piece_of(uvs[a]) != piece_of(uvs[b]) || piece_of(uvs[a]) != piece_of(uvs[c])))
      return "a triangle has corners in different pieces, and would stretch";
    for (const uint32_t corner : triangle.corners) {
      const std::optional<size_t> piece = piece_of(uvs[corner]);
      if (!piece || *piece >= seen.size())
        return fmt::format("the lookup ({}, {}) names no piece", uvs[corner].x, uvs[corner].y);
      seen[*piece] = true;
    }
  }
  const auto missing = std::find(seen.begin(), seen.end(), false);
  return missing == seen.end() ? ""
                               : fmt::format("piece {} has no triangles", missing - seen.begin());
}

std::string lod_problem(const Manifest& manifest, const LodEntry& lod, const BakeFiles& files) {
  const Model& model = files.lods.at(lod.role);
  std::string problem = mesh_problem(manifest, model, true);
  const size_t shared = materials_of(files.meshes.at("mesh").meshes[0]).size();
  if (problem.empty() && (materials_of(model.meshes[0]).size() != lod.primitives.size() ||
                          std::ranges::max(lod.primitives) >= shared))
    problem = "its materials are not those that the manifest lists";
  return problem.empty() ? "" : manifest.files.at(lod.role) + ": " + problem;
}

/// With the main mesh's materials.
Lod lod_from(const LodEntry& entry, Mesh mesh, const Mesh& main) {
  const std::vector<uint32_t> own = materials_of(mesh);
  const std::vector<uint32_t> shared = materials_of(main);
  for (Triangle& triangle : mesh.triangles) {
    const auto primitive = std::ranges::find(own, triangle.material) - own.begin();
    triangle.material = shared[entry.primitives[static_cast<size_t>(primitive)]];
  }
  return {std::move(mesh), entry.distance};
}

Bake bake_from(const Manifest& manifest, BakeFiles files) {
  Model first = std::move(files.meshes.extract("mesh").mapped());
  Bake bake{manifest, std::move(first.meshes[0]), std::move(first.palette)};
  Layout& layout = bake.manifest.layout;
  for (const auto& [role, stored] : files.textures) {
    layout.power_of_two |= Texel(stored.texture.width, stored.texture.height) !=
                           stored_size(*role_named(role), layout, stored.precision);
  }
  for (auto& [name, stored] : files.textures) {
    const TextureRole& role = *role_named(name);
    bake.*role.texture = stored.precision == Precision::byte
                             ? values_of(stored.texture, role, layout)
                             : std::move(stored.texture);
  }
  bake.events = std::move(files.events);
  bake.rubble = std::move(files.rubble);
  for (auto& [role, model] : files.meshes) bake.more_meshes.push_back(std::move(model));
  for (const LodEntry& entry : manifest.lods)
    bake.lods.push_back(lod_from(entry, files.lods.at(entry.role).meshes[0], bake.mesh));
  return bake;
}

Check check_meshes(const Manifest& manifest, const BakeFiles& files) {
  std::string problem;
  for (const auto& [role, model] : files.meshes)
    problem = problem.empty() ? mesh_problem(manifest, model, false) : problem;
  for (const LodEntry& lod : manifest.lods)
    problem = problem.empty() ? lod_problem(manifest, lod, files) : problem;
  return judged("mesh", problem,
                manifest.mode == Mode::rigid ? "each triangle belongs to one piece"
                                             : "each vertex finds its columns");
}

}  // namespace

Check hash_check(std::span<const std::string> changed, size_t files) {
  return judged("hashes",
                changed.empty()
                    ? ""
                    : some_of(changed) + " changed after the manifest was written; bake again",
                counted(files, "file") + " as written");
}

LoadedBake load_bake(const io::Path& manifest_path) {
  if (manifest_path.string().ends_with(sidefx_suffix)) return sidefx::load(manifest_path);
  LoadedBake loaded{{read_manifest(manifest_path)}, std::nullopt, {manifest_path}};
  const Manifest& manifest = loaded.verdict.manifest;
  std::vector<Check>& checks = loaded.verdict.checks;
  for (const auto& [role, name] : manifest.files)
    loaded.files.push_back(manifest_path.parent_path() / name);
  BakeFiles files;
  try {
    files = read_bake_files(manifest, manifest_path.parent_path());
  } catch (const Error& error) {
    checks.push_back({"files", Status::fault, error.what()});
    return loaded;
  }
  const StoredTexture& position = files.textures.at("position");
  const std::array needed{
      judged("sizes", size_problem(manifest, files),
             fmt::format("{} x {} texels", position.texture.width, position.texture.height)),
      judged("finite", finite_problem(manifest, files), "every value is a number"),
      check_meshes(manifest, files)};
  checks.push_back(check_hashes(manifest, files));
  if (!manifest.kit_hashes.empty())
    checks.push_back(check_kits(manifest, manifest_path.parent_path()));
  checks.push_back(
      position.precision == Precision::byte
          ? judged("png", storage_problem(manifest, files), "RGBA, byte")
          : judged("exr", storage_problem(manifest, files),
                   fmt::format("uncompressed RGBA, {}", encoding_of(position.precision).name)));
  checks.insert(checks.end(), needed.begin(), needed.end());
  if (std::ranges::count(needed, Status::fault, &Check::status) > 0) return loaded;
  std::error_code ignored;
  loaded.file_bytes = files.bytes + std::filesystem::file_size(manifest_path, ignored);
  loaded.bake = bake_from(manifest, std::move(files));
  return loaded;
}

LoadedBake load_sound_bake(const io::Path& path) {
  const io::Path manifest = only_manifest(path);
  LoadedBake loaded = load_bake(manifest);
  require_sound(loaded.verdict, manifest);
  return loaded;
}

io::Path only_manifest(const io::Path& path) {
  const std::vector<io::Path> manifests = find_manifests(path);
  if (manifests.size() == 1) return manifests[0];
  throw Error(Fault::usage, "{}: holds {} bakes. Name one manifest, such as {}.", path.string(),
              manifests.size(), manifests[0].string());
}

void require_sound(const Verdict& verdict, const io::Path& manifest) {
  if (const Check* fault = verdict.first_fault()) {
    throw Error(Fault::input, "{}: is not a sound bake ({}: {}). `vatbake verify` says more.",
                manifest.string(), fault->name, fault->detail);
  }
}

}  // namespace vatbake::bake
