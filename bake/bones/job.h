// The settings of `vatbake bones`.
#pragma once

#include <variant>

#include "bake/pack/job.h"
#include "sim/bones/settings.h"
#include "sim/pose/aim.h"
#include "sim/pose/controls.h"
#include "sim/pose/ik.h"
#include "sim/pose/parameters.h"
#include "sim/ragdoll/doll.h"

namespace vatbake::bake {

using NodeKind =
    std::variant<sim::Dynamics, sim::DrivenBone, sim::LookAt, sim::ModifyBone, sim::Layer,
                 sim::Blend, sim::Aim, sim::TwoBoneIk, sim::FootPlacement, sim::Ragdoll>;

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

struct BonesJob : Job {
  std::vector<std::string> clips;
  std::vector<io::Path> clip_files;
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
  sim::Surroundings surroundings;
  sim::Ground ground;
  std::optional<io::Path> ground_file;
  std::optional<io::Path> texture_folder;
  PackJob pack;
};

[[nodiscard]] Settings bones_settings(BonesJob& job);

/// The keys of each kind of table that a job can hold, as Markdown.
[[nodiscard]] std::string bones_reference();

}  // namespace vatbake::bake
