#include "bake/bones/bones.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bake/bones/presets.h"
#include "cli/command.h"
#include "sim/core/names.h"

namespace vatbake::cli {
namespace {

/// Each node's worst figures, over all clips.
std::string node_table(std::span<const bake::ClipRecord> clips) {
  std::vector<bake::NodeRecord> nodes;
  size_t width = 4;
  for (const bake::ClipRecord& clip : clips) {
    for (const bake::NodeRecord& node : clip.nodes) {
      const auto same = std::ranges::find(nodes, node.name, &bake::NodeRecord::name);
      (same == nodes.end() ? nodes.emplace_back(bake::NodeRecord{node.name}) : *same)
          .report.include(node.report);
      width = std::max(width, node.name.size());
    }
  }
  std::string text =
      nodes.empty()
          ? ""
          : fmt::format("{:<{}}  stretch  past limit  penetration  substeps\n", "node", width);
  for (const auto& [name, worst] : nodes) {
    text += fmt::format("{:<{}}  {:>6.3f}%  {:>9.3f}°  {:>8.2f} mm  {:>8}\n", name, width,
                        100 * worst.stretch, worst.limit_error / degree, 1000 * worst.penetration,
                        worst.substeps);
  }
  return text;
}

void report(const bake::BonesReport& baked, Run& run) {
  for (const bake::ClipRecord& clip : baked.clips) run.json["clips"].push_back(json_of(clip));
  run.json.update({{"manifest", baked.files.back().string()}, {"files", baked.files}});
  for (const io::Path& path : baked.texture_files) run.json["files"].push_back(path.string());
  run.product = baked.files[0];
  run.text =
      node_table(baked.clips) +
      fmt::format("Baked {}.\n{}\n", counted(baked.clips.size(), "clip"), baked.files[0].string());
  if (!baked.texture_files.empty()) run.text += baked.texture_files.back().string() + "\n";
}

}  // namespace

Command bones_command() {
  auto job = std::make_shared<bake::BonesJob>();
  return {"bones",
          "Bake secondary dynamics and layered poses into skeletal clips",
          settings_of(*job),
          [job](Run& run) { report(bake::run_bones(*job, run.context), run); },
          "baked.glb",
          bake::bones_reference,
          bake::proposed_nodes};
}

}  // namespace vatbake::cli
