#include "bake/bones/job.h"

#include "bake/job/clip_files.h"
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
      {"kind", kind, one_of(kind_names()),
       "What the node does. Each kind has further keys of its own."},
      {"name", node.name, text(), "What the log and the report call this node."},
      {"alpha", node.alpha, number_signal(0, 1),
       "How strongly the node acts. 0 leaves the incoming pose as it is, and 1 takes all of the "
       "node's result."},
      {"clips", node.clips, patterns(),
       "The clips that this node works on. It leaves the others alone."},
      {"mirror", node.mirror, boolean(),
       "Repeats the node on the other side of the body, for bones that are named left and right."},
      {"optional", node.is_optional, boolean(),
       "Leaves the node out for a model that lacks its bones, so that one job serves many "
       "characters. A dynamics node keeps the chains that the model has."},
  };
}

Settings own_settings(NodeKind& kind) {
  return std::visit([](auto& node) { return settings_of(node); }, kind);
}

/// What a node's keys start from. For a dynamics node, that depends on its feel.
NodeKind defaults_for(const NodeKind& kind) {
  if (const auto* dynamics = std::get_if<sim::Dynamics>(&kind)) return with_feel(dynamics->feel);
  return default_nodes()[kind.index()];
}

Codec<std::map<std::string, std::vector<double>>> grid() {
  using Grid = std::map<std::string, std::vector<double>>;
  const Codec<std::vector<double>> values = list_of(number(-huge, huge));
  return {"a table with a list of numbers for each parameter",
          [read = values.read](const Value& value) -> std::optional<Grid> {
            if (value.type != Value::Type::table) return std::nullopt;
            Grid axes;
            for (const Value& item : value.items) {
              axes[item.key] = read(item).value_or(std::vector<double>());
              if (axes[item.key].empty()) return std::nullopt;
            }
            return axes;
          },
          [write = values.write](const Grid& axes) {
            Value table{Value::Type::table};
            for (const auto& [name, list] : axes) table.items.emplace_back(write(list)).key = name;
            return table;
          }};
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
            if (const auto given = std::ranges::find(value.items, "feel", &Value::key);
                given != value.items.end())
              apply(own_settings(node.kind), "feel", *given);
            node.kind = defaults_for(node.kind);
            apply(joined({common, own_settings(node.kind)}), "", value);
            return node;
          },
          [](GraphNode node) {
            size_t kind = node.kind.index();
            NodeKind defaults = defaults_for(node.kind);
            if (auto* dynamics = std::get_if<sim::Dynamics>(&defaults))
              dynamics->feel = sim::Feel::none;
            return changed_values(joined({common_settings(node, kind), own_settings(node.kind)}),
                                  own_settings(defaults));
          }};
}

Settings ground_settings(Graph& graph) {
  return {
      {"ground.level", graph.ground.level, number(-far, far, metres),
       "The height, at the origin, of the ground plane that feet and ragdolls meet."},
      {"ground.slope", graph.ground.slope, number(-80, 80, degrees),
       "How steep the ground plane is. 0 is level."},
      {"ground.uphill", graph.ground.uphill, direction(),
       "The direction in which a sloping ground plane rises."},
      Setting("ground.mesh", graph.ground.mesh, or_none(path()),
              "A model of terrain, steps or walls that feet and ragdolls meet, as well as the "
              "ground plane.")
          .unrecorded(),
  };
}

Settings clip_settings(Graph& graph) {
  return {
      {"clips", "--clip", graph.clips, patterns(),
       "The clips to bake. By default those of new_clip, or all if there are none. Other clips are "
       "written out unchanged."},
      {"chains", "--chain", graph.chains, patterns(),
       "Adds a springy chain of bones, given as ROOT:TIP, that keeps its animated shape at rest. "
       "It runs after the job's nodes."},
      {"loop", "--loop", graph.loop, boolean(),
       "Makes every baked clip loop with no seam. Each must already end as it starts, unless "
       "close_loops is on."},
      {"close_loops", "--close-loops", graph.closes_loops, boolean(),
       "Bends each looping clip so that it ends in its first pose, if its source does not. The gap "
       "is spread over the whole clip, and the clip keeps its travel."},
      {"settle", "--settle", graph.settle, number(0, an_hour, seconds),
       "The time at the end of each clip that does not loop in which swinging dies away, so that "
       "the clip ends in its own last pose. 0 lets it swing to the end."},
      {"additive.clips", "--additive", graph.additive_clips, patterns(),
       "The clips to write as additive clips, for a game to add on top of others. Each then holds "
       "only its difference from a reference, applied to the rest pose."},
      {"additive.reference", graph.additive_reference, or_auto(sim::clip_use()),
       "The clip that counts as no change in the additive clips. It plays along with each. By "
       "default each clip's own first pose."},
      {"looping_clips", graph.looping_clips, patterns(),
       "The clips that are to loop with no seam, for when only some of them loop."},
      {"fps", "--fps", graph.fps, or_auto(number(1, 1000)),
       "How many keys a baked clip has in a second. By default the clip's own rate, or 30 if that "
       "is under 24."},
      {"vrm_springs", graph.vrm_springs, boolean(),
       "Turns a VRM file's spring bones into dynamics nodes, which run after the job's own."},
      {"reduce.turn", "--reduce", graph.turn_tolerance, number(0, 45, degrees),
       "Drops baked rotation keys for as long as each bone stays within this angle of the full "
       "result. More makes a smaller file, and 0 keeps every key."},
      {"reduce.move", graph.move_tolerance, number(0, far, metres),
       "Drops baked position keys for as long as each bone stays within this distance of the full "
       "result. More makes a smaller file, and 0 keeps every key."},
  };
}

template <class T>
Codec<std::vector<T>> named_tables() {
  return list_of(
      such_that(table_of<T>(), "with a name", [](const T& item) { return !item.name.empty(); }));
}

Settings graph_settings(Graph& graph) {
  return {
      Setting("new_clip", graph.new_clips, named_tables<NewClip>(),
              "New clips for the nodes to work on, each made from an existing clip or from the "
              "rest pose.")
          .shown_as("[[new_clip]]\nname = \"windy\"\nbase = \"Idle\"\nduration = 4"),
      Setting("parameter", graph.parameters, named_tables<Parameter>(),
              "Numbers or points that change over time. Nodes use them by name, as an alpha, a "
              "weight or a target.")
          .shown_as("[[parameter]]\nname = \"loose\"\nvalue = [[0, 0], [0.5, 1]]"),
      Setting("collider", graph.colliders, list_of(table_of<JobCollider>()),
              "Spheres, capsules and planes that the bones of dynamics nodes stay outside of, or "
              "inside. They can be fitted to the model's skin.")
          .shown_as("[[collider]]\nshape = \"sphere\"\nbone = \"head\"\nradius = 0.12"),
      Setting("wind", graph.surroundings.winds, list_of(table_of<sim::Wind>()),
              "Winds, gusts and puffs of air that push the bones of dynamics nodes.")
          .shown_as("[[wind]]\nspeed = 6\ndirection = [1, 0, 0]"),
      Setting("node", graph.nodes, list_of(graph_node()),
              "The nodes of the pose graph, in order. Each works on the pose that the one before "
              "it left.")
          .shown_as(
              "[[node]]\nkind = \"dynamics\"\nchain = \"tail_1:tail_4\"\nspring.frequency = 2"),
  };
}

Settings pack_step_settings(BonesJob& job) {
  Settings settings = packing_settings(job.pack);
  for (Setting& setting : settings) {
    setting.key = "pack." + setting.key;
    setting.shapes_result = false;  // the textures have a manifest of their own
    if (setting.flag != "--engine") setting.flag.clear();
  }
  settings.insert(
      settings.begin(),
      Setting("pack.output", "--pack", job.texture_folder, or_none(path()),
              "Also packs the baked clips into textures, and writes those to this folder.")
          .unrecorded());
  return settings;
}

Settings solver_settings(sim::SolverSettings& solver) {
  return {
      {"solver.preroll", solver.preroll, number(0, 60, seconds),
       "How much time chains get to settle before a clip starts. They come to rest in its first "
       "pose, and then take up its first motion in half of this time. With 0, they start in the "
       "animated pose."},
      {"solver.max_substeps", solver.max_substeps, whole<int>(1, 1024),
       "The most substeps that a step of 1/240 s may be divided into. More follows violent motion "
       "better, and takes longer. A warning says when it is too few."},
      {"solver.max_loop_time", solver.max_loop_time, number(0, 600, seconds),
       "The longest time for which a looping clip is repeated so that its chains settle into a "
       "cycle. Any difference that is left is blended out."},
      {"solver.teleport_speed", solver.teleport_speed, number(0, huge, {"m/s"}),
       "A chain whose root moves faster than this is taken to have teleported, and is carried "
       "along without swinging. 0 means 25 skeleton sizes a second, and at least 25 m/s."},
  };
}

}  // namespace

Settings settings_of(Parameter& parameter) {
  return {
      {"name", parameter.name, text(),
       "The name by which nodes and later parameters use this parameter."},
      {"value", parameter.value, or_none(any_signal()),
       "The parameter's input. With a measure, it is the path to measure, which by default is the "
       "character's own."},
      Setting("csv", parameter.csv, or_none(path()),
              "A CSV file, such as one recorded from play, that gives the parameter's input in "
              "place of `value`.")
          .unrecorded(),
      {"columns", parameter.columns, list_of(text()),
       "The CSV columns to read: one for a number, or three for a point. By default the column "
       "with the parameter's name."},
      {"time_column", parameter.time_column, text(),
       "The CSV column that holds the time, in seconds. Its first row is the start of the clip."},
      {"measure", parameter.measure,
       choice<sim::Measure>({"none", "speed", "forward_acceleration", "sideways_acceleration",
                             "vertical_speed", "slope", "drop_height"}),
       "Turns a path into its speed in m/s or its acceleration in m/s², ignoring height. Sideways "
       "acceleration is positive to the left. The vertical speed in m/s and the slope in degrees "
       "are positive upward. The drop height is how many metres the path has come down since it "
       "last rose."},
      {"curve", parameter.curve, curve(),
       "Maps the parameter's input to its result. It is straight between its points and level "
       "beyond them."},
      {"falling_curve", parameter.falling_curve, curve(),
       "Takes the place of `curve` while the input is falling, so that slowing down can look "
       "different from speeding up."},
      {"smoothing", parameter.smoothing, number(0, 60, seconds),
       "How long the parameter lags behind its input. More rounds off sudden changes."},
      {"noise", parameter.noise, number(0, huge),
       "The size of a smooth random wobble that is added to the parameter, in the parameter's own "
       "unit. It follows the job's seed."},
      {"noise_frequency", parameter.noise_frequency, number(0.01, 30, {"Hz"}),
       "About how many times in a second the parameter's noise swings. More looks nervous."},
  };
}

Settings settings_of(NewClip& clip) {
  return {
      {"name", clip.name, text(), "The name of the new clip."},
      {"base", clip.base, text(),
       "The clip that the new clip starts from, which may be an earlier new clip. It is repeated "
       "to fill its duration. With no "
       "name, the rest pose."},
      {"duration", clip.duration, or_auto(number(0.01, an_hour, seconds)),
       "The length of the new clip. By default that of its base, or 4 s if it has none."},
      {"loop", clip.loops, boolean(), "Makes the new clip loop with no seam."},
      {"grid", clip.grid, grid(),
       "Makes one clip for each mix of these parameters' values, for a game to blend at run time. "
       "Each has its indices added to its name. With no base or duration, each lasts one cycle of "
       "its blend node."},
  };
}

Settings settings_of(JobCollider& collider) {
  return joined({settings_of(static_cast<sim::Collider&>(collider)),
                 {{"fit", collider.fit, choice<ColliderFit>({"none", "skin", "ground"}),
                   "Finds the shape, so that none is typed. With skin, it is capsules round every "
                   "bone that does not swing, or only those at and below `bone`. With ground, it "
                   "is the job's ground plane."},
                  {"optional", collider.is_optional, boolean(),
                   "Leaves the collider out for a model that lacks its bone."}}});
}

Settings settings_of(Graph& graph) {
  return joined({clip_settings(graph), graph_settings(graph), ground_settings(graph),
                 solver_settings(graph.surroundings.solver)});
}

Settings settings_of(BonesJob& job) {
  Settings common = job_settings(job, "The .glb, .vrm or .fbx file to write.");
  std::erase_if(common,
                [](const Setting& setting) { return setting.key == "import.keep_helpers"; });
  common.push_back(clip_files_setting(job.clip_files));
  common.push_back(root_motion_setting(job.root_motion));
  return joined({with_flags(common, {{"root_motion", "--root-motion"}}), settings_of(job.retarget),
                 settings_of(job.graph), pack_step_settings(job)});
}

std::string bones_reference() {
  GraphNode node;
  size_t kind = 0;
  std::string text = reference_section<NewClip>("`[[new_clip]]`") +
                     reference_section<Parameter>("`[[parameter]]`") +
                     reference_section<JobCollider>("`[[collider]]`") +
                     reference_section<sim::MappedBone>("`[[bone_map]]`") +
                     reference_section<sim::Wind>("`[[wind]]`") + "\n### `[[node]]`\n\n" +
                     reference_table(common_settings(node, kind));
  for (size_t i = 0; i < kind_names().size(); ++i) {
    NodeKind defaults = default_nodes()[i];
    text += fmt::format("\n#### `kind = \"{}\"`\n\n{}", kind_names()[i],
                        reference_table(own_settings(defaults)));
  }
  return text + reference_section<sim::ClipUse>("A clip in `reference`, `follow` or `get_up`") +
         reference_section<sim::Sample>("One of a blend's `samples` or an aim's `poses`") +
         reference_section<sim::SegmentOverride>("One of a ragdoll's `bodies`");
}

}  // namespace vatbake::bake
