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
  bool is_optional = false;
  size_t number = 0;  // its place in the graph, from 1
};

enum class ColliderFit { none, skin, ground };

struct JobCollider : sim::Collider {
  ColliderFit fit = ColliderFit::none;
  bool is_optional = false;

  [[nodiscard]] bool is_fitted() const { return fit != ColliderFit::none; }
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
  std::map<std::string, std::vector<double>> grid;  // values by parameter; a clip for each mix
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
  bool closes_loops = false;
  double settle = 0;  // s
  std::vector<std::string> additive_clips;
  std::optional<sim::ClipUse> additive_reference;
  std::optional<double> fps;
  double turn_tolerance = 0;  // rad
  double move_tolerance = 0;  // m
  bool vrm_springs = true;
  std::vector<Parameter> parameters;
  std::vector<GraphNode> nodes;
  std::vector<JobCollider> colliders;
  sim::Surroundings surroundings;  // its ground and its colliders are made from the fields here
  GroundSettings ground;
};

struct BonesJob : Job {
  std::vector<io::Path> clip_files;
  sim::RetargetSettings retarget;
  std::optional<sim::RootMotion> root_motion;
  Graph graph;
  std::optional<io::Path> texture_folder;
  PackJob pack;
};

[[nodiscard]] Settings settings_of(Parameter& parameter);
[[nodiscard]] Settings settings_of(JobCollider& collider);
[[nodiscard]] Settings settings_of(NewClip& clip);
[[nodiscard]] Settings settings_of(Graph& graph);
[[nodiscard]] Settings settings_of(BonesJob& job);

/// The keys of each kind of table that a job can hold, as Markdown.
[[nodiscard]] std::string bones_reference();

}  // namespace vatbake::bake
