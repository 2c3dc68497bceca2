#include "bake/bones/job.h"

#include "bake/bones/codecs.h"
#include "bake/bones/node_settings.h"
#include "bake/settings/describe.h"

namespace vatbake::bake {
namespace {

using namespace codec;

const std::vector<std::string>& kind_names() {
  static const std::vector<std::string> names{"dynamics", "driven", "look_at", "modify", "layer",
                                              "blend",    "aim",    "ik",      "feet",   "ragdoll"};
  return names;
}

template <size_t... Index>
NodeKind default_of(size_t index, std::index_sequence<Index...> /*all*/) {
  return std::array{NodeKind(std::in_place_index<Index>)...}.at(index);
}

NodeKind default_of(size_t index) {
  return default_of(index, std::make_index_sequence<std::variant_size_v<NodeKind>>());
}

Settings common_settings(GraphNode& node, size_t& kind) {
  return {
      {"kind", "", kind, one_of(kind_names()), "What it does. Each kind has further keys."},
      {"name", "", node.name, text(), "For the report."},
      {"alpha", "", node.alpha, number_signal(0, 1), "How much of its result is taken."},
      {"clips", "", node.clips, patterns(), "The clips that it works on."},
      {"mirror", "", node.mirror, boolean(),
       "Do the same on the other side, for bones named left and right."},
  };
}

Settings own_settings(NodeKind& kind) {
  return std::visit([](auto& node) { return settings_of(node); }, kind);
}

Codec<GraphNode> graph_node() {
  return {"a table with a kind",
          [](const Value& value) -> std::optional<GraphNode> {
            if (value.type != Value::Type::table) return std::nullopt;
            GraphNode node{.where = value.where};
            size_t kind = 0;
            const Settings common = common_settings(node, kind);
            if (const auto given = std::ranges::find(value.items, "kind", &Value::key);
                given != value.items.end())
              apply(common, "kind", *given);
            node.kind = default_of(kind);
            apply(joined({common, own_settings(node.kind)}), "", value);
            return node;
          },
          [](GraphNode node) {
            size_t kind = node.kind.index();
            NodeKind defaults = default_of(kind);
            return changed_values(joined({common_settings(node, kind), own_settings(node.kind)}),
                                  own_settings(defaults));
          }};
}

Settings ground_settings(BonesJob& job) {
  return {
      {"ground.level", "", job.ground.level, number(-far, far, metres),
       "Of the plane that feet and ragdolls meet, at the origin."},
      {"ground.slope", "", job.ground.slope, number(-80, 80, degrees), "Its slope."},
      {"ground.uphill", "", job.ground.uphill, direction(), "The way in which it rises."},
      Setting("ground.mesh", "", job.ground_file, or_none(path()),
              "A model of terrain, steps or walls that they meet too.")
          .unrecorded(),
  };
}

Settings new_clip_settings(NewClip& clip) {
  return {
      {"name", "", clip.name, text(), "Of the clip to make."},
      {"base", "", clip.base, text(),
       "The clip that it starts from, repeated as need be. With none, the rest pose."},
      {"duration", "", clip.duration, or_auto(number(0.01, an_hour, seconds)),
       "By default the base's, or else 4."},
      {"loop", "", clip.loops, boolean(), "Whether it is to loop."},
  };
}

Settings clip_settings(BonesJob& job) {
  return {
      {"clips", "--clip", job.clips, patterns(),
       "The clips to bake; by default the new ones, or else all. The rest come through unchanged."},
      Setting("clip_files", "--clips-from", job.clip_files, list_of(path()),
              "Files with further clips, matched by bone name. A file's only clip takes the file's "
              "name.")
          .unrecorded(),
      {"chains", "--chain", job.chains, patterns(),
       "ROOT:TIP. Adds a springy chain that keeps its animated shape, after the job's nodes."},
      {"loop", "--loop", job.loop, boolean(), "Every baked clip is to loop with no seam."},
      {"looping_clips", "", job.looping_clips, patterns(), "Or only these."},
      {"fps", "--fps", job.fps, or_auto(number(1, 1000)),
       "Keys a second. By default the clip's own rate, and at least 24."},
      {"vrm_springs", "", job.vrm_springs, boolean(),
       "Turn a VRM's spring bones into nodes, after the job's own."},
      {"reduce.turn", "--reduce", job.turn_tolerance, number(0, 45, degrees),
       "Drops baked keys while each bone stays within this angle. 0 keeps them all."},
      {"reduce.move", "", job.move_tolerance, number(0, far, metres), "Likewise for baked moves."},
  };
}

template <class T>
Codec<std::vector<T>> named_tables(Settings (*declare)(T&)) {
  return list_of(such_that(table_of(declare), "with a name",
                           [](const T& item) { return !item.name.empty(); }));
}

Settings graph_settings(BonesJob& job) {
  return {
      Setting("new_clip", "", job.new_clips, named_tables(new_clip_settings), "Clips to make.")
          .shown_as("[[new_clip]]\nname = \"windy\"\nbase = \"Idle\"\nduration = 4"),
      Setting("parameter", "", job.parameters, named_tables(parameter_settings),
              "Named values over time.")
          .shown_as("[[parameter]]\nname = \"loose\"\nvalue = [[0, 0], [0.5, 1]]"),
      Setting("collider", "", job.surroundings.colliders, list_of(table_of(collider_settings)),
              "Shapes that bodies stay out of, or in.")
          .shown_as("[[collider]]\nshape = \"sphere\"\nbone = \"head\"\nradius = 0.12"),
      Setting("wind", "", job.surroundings.winds, list_of(table_of(wind_settings)),
              "Winds and blasts.")
          .shown_as("[[wind]]\nspeed = 6\ndirection = [1, 0, 0]"),
      Setting("node", "", job.nodes, list_of(graph_node()),
              "The graph. Each node works on the pose that the one before it left.")
          .shown_as(
              "[[node]]\nkind = \"dynamics\"\nchain = \"tail_1:tail_4\"\nspring.frequency = 2"),
  };
}

Settings onward_settings(BonesJob& job) {
  Settings settings = packing_settings(job.pack);
  for (Setting& setting : settings) {
    setting.key = "pack." + setting.key;
    setting.shapes_result = false;  // the textures have a manifest of their own
    if (setting.flag != "--engine") setting.flag.clear();
  }
  settings.insert(settings.begin(),
                  Setting("pack.output", "--pack", job.texture_folder, or_none(path()),
                          "Go on to pack the baked clips into textures in this folder.")
                      .unrecorded());
  return settings;
}

template <class T>
std::string section(std::string_view title, Settings (*declare)(T&)) {
  T defaults;
  return fmt::format("\n### `[[{}]]`\n\n{}", title, reference_table(declare(defaults)));
}

}  // namespace

Settings bones_settings(BonesJob& job) {
  Settings common = job_settings(job, "The .glb or .fbx file to write.");
  std::erase_if(common,
                [](const Setting& setting) { return setting.key == "import.keep_helpers"; });
  return joined({common, clip_settings(job), graph_settings(job), ground_settings(job),
                 solver_settings(job.surroundings.solver), onward_settings(job)});
}

std::string bones_reference() {
  GraphNode node;
  size_t kind = 0;
  std::string text = section("new_clip", new_clip_settings) +
                     section("parameter", parameter_settings) +
                     section("collider", collider_settings) + section("wind", wind_settings) +
                     "\n### `[[node]]`\n\n" + reference_table(common_settings(node, kind));
  for (size_t i = 0; i < kind_names().size(); ++i) {
    NodeKind defaults = default_of(i);
    text += fmt::format("\n#### `kind = \"{}\"`\n\n{}", kind_names()[i],
                        reference_table(own_settings(defaults)));
  }
  return text;
}

}  // namespace vatbake::bake
