// The settings of `vatbake bones`.
#pragma once

#include <variant>

#include "bake/bones/nodes.h"
#include "bake/pack/job.h"
#include "sim/pose/parameters.h"

namespace vatbake::bake {

struct GraphNode {
  NodeKind kind;
  std::string name;
  sim::Signal alpha = sim::constant(1);
  std::vector<std::string> clips{"*"};
  bool mirror = false;
  std::string where;  // in the job file
};

struct Parameter : sim::Parameter {
  std::optional<io::Path> csv;
  std::vector<std::string> columns;  // one, or three for a point
  std::string time_column = "time";
};

struct NewClip {
  std::string name;
  std::string base;                // a clip, or else the rest pose
  std::optional<double> duration;  // s
  bool loops = false;
};

struct GroundSettings {
  double level = 0;  // m, at the origin
  double slope = 0;  // rad
  Vec3 uphill{0, 0, 1};
  std::optional<io::Path> mesh;
};

/// All that decides how the clips come out.
struct Graph {
  std::vector<std::string> clips;
  std::vector<NewClip> new_clips;
  std::vector<std::string> chains;
  bool loop = false;
  std::vector<std::string> looping_clips;
  std::optional<double> fps;
  double turn_tolerance = 0;  // rad
  double move_tolerance = 0;  // m
  bool vrm_springs = true;
  std::vector<Parameter> parameters;
  std::vector<GraphNode> nodes;
  sim::Surroundings surroundings;  // its ground is made from `ground` when files are read
  GroundSettings ground;
};

struct BonesJob : Job {
  std::vector<io::Path> clip_files;
  Graph graph;
  std::optional<io::Path> texture_folder;
  PackJob pack;
};

[[nodiscard]] Settings settings_of(Parameter& parameter);
[[nodiscard]] Settings settings_of(NewClip& clip);
[[nodiscard]] Settings settings_of(Graph& graph);
[[nodiscard]] Settings settings_of(BonesJob& job);

/// The keys of each kind of table that a job can hold, as Markdown.
[[nodiscard]] std::string bones_reference();

}  // namespace vatbake::bake
