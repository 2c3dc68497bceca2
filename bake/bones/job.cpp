#include "bake/bones/job.h"
#include "bake/job/describe.h"
#include "bake/job/file_codecs.h"
#include "sim/settings/signal_codecs.h"

namespace vatbake::bake {
namespace {

using namespace codec;

template <size_t... Index>
std::vector<NodeKind> default_nodes(std::index_sequence<Index...> /*all*/) {
  return {NodeKind(std::in_place_index<Index>)...};
}

/// One of each kind.
std::vector<NodeKind> default_nodes() {
  return default_nodes(std::make_index_sequence<std::variant_size_v<NodeKind>>());
}

std::vector<std::string> kind_names() {
  std::vector<std::string> names;
  for (const NodeKind& kind : default_nodes()) names.emplace_back(traits_of(kind).name);
  return names;
}

Settings common_settings(GraphNode& node, size_t& kind) {
  return {
      {"kind", kind, one_of(kind_names()), "What it does. Each kind has further keys."},
      {"name", node.name, text(), "For the report."},
      {"alpha", node.alpha, number_signal(0, 1), "How much of its result is taken."},
      {"clips", node.clips, patterns(), "The clips that it works on."},
      {"mirror", node.mirror, boolean(),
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
            node.kind = default_nodes()[kind];
            apply(joined({common, own_settings(node.kind)}), "", value);
            return node;
          },
          [](GraphNode node) {
            size_t kind = node.kind.index();
            NodeKind defaults = default_nodes()[kind];
            return changed_values(joined({common_settings(node, kind), own_settings(node.kind)}),
                                  own_settings(defaults));
          }};
}

Settings ground_settings(Graph& graph) {
  return {
      {"ground.level", graph.ground.level, number(-far, far, metres),
       "Of the plane that feet and ragdolls meet, at the origin."},
      {"ground.slope", graph.ground.slope, number(-80, 80, degrees), "Its slope."},
      {"ground.uphill", graph.ground.uphill, direction(), "The way in which it rises."},
      Setting("ground.mesh", graph.ground.mesh, or_none(path()),
              "A model of terrain, steps or walls that they meet too.")
          .unrecorded(),
  };
}

Settings clip_settings(Graph& graph) {
  return {
      {"clips", "--clip", graph.clips, patterns(),
       "The clips to bake; by default the new ones, or else all. The rest come through unchanged."},
      {"chains", "--chain", graph.chains, patterns(),
       "ROOT:TIP. Adds a springy chain that keeps its animated shape, after the job's nodes."},
      {"loop", "--loop", graph.loop, boolean(), "Every baked clip is to loop with no seam."},
      {"looping_clips", graph.looping_clips, patterns(), "Or only these."},
      {"fps", "--fps", graph.fps, or_auto(number(1, 1000)),
       "Keys a second. By default the clip's own rate, and at least 24."},
      {"vrm_springs", graph.vrm_springs, boolean(),
       "Turn a VRM's spring bones into nodes, after the job's own."},
      {"reduce.turn", "--reduce", graph.turn_tolerance, number(0, 45, degrees),
       "Drops baked keys while each bone stays within this angle. 0 keeps them all."},
      {"reduce.move", graph.move_tolerance, number(0, far, metres), "Likewise for baked moves."},
  };
}

template <class T>
Codec<std::vector<T>> named_tables() {
  return list_of(
      such_that(table_of<T>(), "with a name", [](const T& item) { return !item.name.empty(); }));
}

Settings graph_settings(Graph& graph) {
  return {
      Setting("new_clip", graph.new_clips, named_tables<NewClip>(), "Clips to make.")
          .shown_as("[[new_clip]]\nname = \"windy\"\nbase = \"Idle\"\nduration = 4"),
      Setting("parameter", graph.parameters, named_tables<Parameter>(), "Named values over time.")
          .shown_as("[[parameter]]\nname = \"loose\"\nvalue = [[0, 0], [0.5, 1]]"),
      Setting("collider", graph.surroundings.colliders, list_of(table_of<sim::Collider>()),
              "Shapes that bodies stay out of, or in.")
          .shown_as("[[collider]]\nshape = \"sphere\"\nbone = \"head\"\nradius = 0.12"),
      Setting("wind", graph.surroundings.winds, list_of(table_of<sim::Wind>()), "Winds and blasts.")
          .shown_as("[[wind]]\nspeed = 6\ndirection = [1, 0, 0]"),
      Setting("node", graph.nodes, list_of(graph_node()),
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

Settings solver_settings(sim::SolverSettings& solver) {
  return {
      {"solver.preroll", solver.preroll, number(0, 60, seconds),
       "Of settling, before a clip that does not loop."},
      {"solver.max_substeps", solver.max_substeps, whole<int>(1, 1024),
       "In a step of 1/240 s. A warning says when more are wanted."},
      {"solver.max_loop_time", solver.max_loop_time, number(0, 600, seconds),
       "For which a loop is repeated, before what has not settled is blended out."},
      {"solver.teleport_speed", solver.teleport_speed, number(0, huge, {"m/s"}),
       "A root that moves faster carries its chain along. 0 is 25 times the skeleton's size a "
       "second."},
  };
}

}  // namespace

Settings settings_of(Parameter& parameter) {
  return {
      {"name", parameter.name, text(), "By which nodes and later parameters use it."},
      {"value", parameter.value, or_none(any_signal()),
       "What it starts from. For a measure, the path: by default the root's."},
      Setting("csv", parameter.csv, or_none(path()), "Or a table recorded from play.").unrecorded(),
      {"columns", parameter.columns, list_of(text()),
       "One for a number, or three for a point. By default the parameter's name."},
      {"time_column", parameter.time_column, text(),
       "In seconds. The first row is the clip's start."},
      {"measure", parameter.measure,
       choice<sim::Measure>({"none", "speed", "forward_acceleration", "sideways_acceleration"}),
       "Of the path, over the ground. Sideways is to the left."},
      {"curve", parameter.curve, curve(), "A response curve."},
      {"falling_curve", parameter.falling_curve, curve(), "Another, for while the input falls."},
      {"smoothing", parameter.smoothing, number(0, 60, seconds), "It follows this far behind."},
      {"noise", parameter.noise, number(0, huge), "The size of seeded noise to add."},
      {"noise_frequency", parameter.noise_frequency, number(0.01, 30, {"Hz"}),
       "About how fast that wanders."},
  };
}

Settings settings_of(NewClip& clip) {
  return {
      {"name", clip.name, text(), "Of the clip to make."},
      {"base", clip.base, text(),
       "The clip that it starts from, repeated as need be. With none, the rest pose."},
      {"duration", clip.duration, or_auto(number(0.01, an_hour, seconds)),
       "By default the base's, or else 4."},
      {"loop", clip.loops, boolean(), "Whether it is to loop."},
  };
}

Settings settings_of(Graph& graph) {
  return joined({clip_settings(graph), graph_settings(graph), ground_settings(graph),
                 solver_settings(graph.surroundings.solver)});
}

Settings settings_of(BonesJob& job) {
  Settings common = job_settings(job, "The .glb or .fbx file to write.");
  std::erase_if(common,
                [](const Setting& setting) { return setting.key == "import.keep_helpers"; });
  common.push_back(
      Setting("clip_files", "--clips-from", job.clip_files, list_of(path()),
              "Files with further clips, matched by bone name. A file's only clip takes the file's "
              "name.")
          .unrecorded());
  return joined({common, settings_of(job.graph), onward_settings(job)});
}

std::string bones_reference() {
  GraphNode node;
  size_t kind = 0;
  std::string text = reference_section<NewClip>("`[[new_clip]]`") +
                     reference_section<Parameter>("`[[parameter]]`") +
                     reference_section<sim::Collider>("`[[collider]]`") +
                     reference_section<sim::Wind>("`[[wind]]`") + "\n### `[[node]]`\n\n" +
                     reference_table(common_settings(node, kind));
  for (size_t i = 0; i < kind_names().size(); ++i) {
    NodeKind defaults = default_nodes()[i];
    text += fmt::format("\n#### `kind = \"{}\"`\n\n{}", kind_names()[i],
                        reference_table(own_settings(defaults)));
  }
  return text;
}

}  // namespace vatbake::bake
