#include "bake/job/source.h"

#include <algorithm>
#include <array>

#include "sim/core/error.h"
#include "sim/core/names.h"

namespace vatbake::bake {
namespace {

// m. Outside these, a wrong unit is likelier than a real model.
constexpr double least_plausible = 0.05;
constexpr double most_plausible = 500;

/// By the naming rules of Unreal and Godot.
bool is_collision_hull(const std::string& name) {
  static const std::array<std::string, 7> patterns{
      "ucx_*", "ubx_*", "usp_*", "ucp_*", "mcdcx_*", "*-colonly*", "*-convcolonly*"};
  return matches_any(patterns, lower_case(name));
}

/// "wall_LOD2" is one, and "wall_LOD0" and "melody1" are not.
bool is_later_lod(const std::string& name) {
  const std::string lower = lower_case(name);
  const size_t at = lower.rfind("lod");
  if (at == std::string::npos) return false;
  const bool starts_word = at == 0 || std::isalpha(static_cast<unsigned char>(name[at - 1])) == 0 ||
                           name.compare(at, 3, "LOD") == 0;
  const size_t number = lower.compare(at + 3, 1, "_") == 0 ? at + 4 : at + 3;
  const size_t digit = lower.find_first_not_of('0', number);
  return starts_word && digit != std::string::npos && lower[digit] >= '1' && lower[digit] <= '9';
}

/// Unless nothing else is left: a file or a selection of nothing but LOD 2 is meant.
void leave_out(Model& model, const std::vector<bool>& marked, const char* code, const char* reason,
               Notes& notes) {
  std::vector<std::string> names;
  bool has_others = false;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    if (model.nodes[i].mesh && marked[i]) names.push_back(model.nodes[i].name);
    has_others = has_others || (model.nodes[i].mesh && !marked[i]);
  }
  if (!has_others || names.empty()) return;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    if (marked[i]) model.nodes[i].mesh.reset();
  }
  notes.info(code,
             fmt::format("Left out as {}: {}. Set import.keep_helpers to keep them.", reason,
                         some_of(names)),
             names.size());
}

io::ModelFile read_imported(const io::Path& path, const ImportSettings& import, io::Inputs& inputs,
                            Notes& notes) {
  return io::read_model(path, import.read, inputs, notes);
}

Source source_of(io::ModelFile file, const ImportSettings& import,
                 const std::vector<std::string>& colliders, Notes& notes) {
  Model& model = file.model;
  const std::vector<bool> is_collider =
      at_or_below(model, [&](const std::string& name) { return matches_any(colliders, name); });
  bool has_meshes = false;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    if (is_collider[i]) model.nodes[i].mesh.reset();
    has_meshes = has_meshes || model.nodes[i].mesh;
  }
  select_meshes(model, import, notes);
  Source source{parts_of(model), std::move(model.palette)};
  if (source.parts.empty() && has_meshes)
    throw Error(Fault::usage,
                "--include and --exclude leave no mesh. `vatbake inspect` lists the nodes.");
  if (source.parts.empty() || longest_side(bounds_of(source.parts)) == 0)
    throw Error(Fault::input, "has no triangles of any size. Export it with its meshes.");
  check_size(bounds_of(source.parts), notes);
  return source;
}

}  // namespace

void leave_out_excluded(Model& model, const std::vector<std::string>& patterns) {
  const auto excluded =
      at_or_below(model, [&](const std::string& name) { return matches_any(patterns, name); });
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    if (excluded[i]) model.nodes[i].mesh = model.nodes[i].skin = std::nullopt;
  }
}

void select_meshes(Model& model, const ImportSettings& settings, Notes& notes) {
  const std::vector<std::string> names = node_names(model);
  check_patterns("import.include", settings.include, names, notes);
  check_patterns("import.exclude", settings.exclude, names, notes);

  const auto included = at_or_below(model, [&](const std::string& name) {
    return settings.include.empty() || matches_any(settings.include, name);
  });
  leave_out_excluded(model, settings.exclude);
  const auto helper = at_or_below(
      model, [](const std::string& name) { return is_collision_hull(name) || is_later_lod(name); });
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    if (!included[i]) model.nodes[i].mesh.reset();
  }
  if (!settings.keep_helpers) {
    std::vector<bool> hidden;
    for (const Node& node : model.nodes) hidden.push_back(node.is_hidden);
    leave_out(model, hidden, "left_out_hidden", "hidden", notes);
    leave_out(model, helper, "left_out_helpers", "collision hulls or later LODs", notes);
  }
  for (Node& node : model.nodes) {
    if (!node.mesh) node.skin.reset();
  }
}

void check_size(const Box3& bounds, Notes& notes) {
  const double size = longest_side(bounds);
  if (size >= least_plausible && size <= most_plausible) return;
  notes.warn("implausible_size", fmt::format("The model is {:.3g} m across, so its unit may be "
                                             "wrong, and it would fall too {}. Try --scale {}.",
                                             size, size < least_plausible ? "fast" : "slowly",
                                             size < least_plausible ? "100" : "0.01"));
}

Staged<io::ModelFile> read_input(const Job& job, Context& context) {
  return run_stage(context, "read", read_imported, job.input, job.import);
}

Staged<Source> select_source(Staged<io::ModelFile> file, const Job& job,
                             const std::vector<std::string>& colliders, Context& context) {
  return blaming(job.input.string(), [&] {
    return run_stage(context, "select", source_of, std::move(file), job.import, colliders);
  });
}

}  // namespace vatbake::bake
