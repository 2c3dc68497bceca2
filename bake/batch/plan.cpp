#include "bake/batch/plan.h"

#include <algorithm>
#include <map>
#include <set>

#include "bake/batch/tasks.h"
#include "io/glob.h"
#include "sim/scene/error.h"
#include "sim/scene/names.h"
#include "sim/scene/parallel.h"

namespace vatbake::bake {
namespace {

struct Candidate {
  io::Path path;
  bool is_named = false;  // and not just found in a folder
  std::optional<JobFile> file;
  std::vector<Task> tasks;
  std::vector<io::Path> folders;
};

/// In order of full path, so that every machine deals the same shards.
std::vector<Candidate> find_candidates(std::span<const io::Path> targets, Plan& plan) {
  std::map<io::Path, Candidate> found;
  for (const io::Path& target : targets) {
    std::error_code ignored;
    if (!std::filesystem::exists(target, ignored))
      throw Error(Fault::usage, "{}: there is no such job file or folder. Check the path.",
                  target.string());
    if (!std::filesystem::is_directory(target, ignored)) {
      found[io::full_path(target)] = {target.lexically_normal(), true};
      continue;
    }
    const io::Matches within = io::glob(target, "**/*.toml");
    for (const io::Path& path : within.files)
      found.try_emplace(io::full_path(path), Candidate{path.lexically_normal()});
    plan.folders.insert(plan.folders.end(), within.folders.begin(), within.folders.end());
  }
  std::vector<Candidate> candidates;
  for (auto& [path, candidate] : found) candidates.push_back(std::move(candidate));
  return candidates;
}

void expand(Candidate& candidate) {
  try {
    candidate.file = read_job_file(candidate.path);
    candidate.tasks = tasks_of(*candidate.file, candidate.folders);
  } catch (const Error& error) {
    candidate.tasks = {{.name = candidate.path.generic_string(),
                        .job_file = candidate.path,
                        .problem = error.what()}};
  }
}

/// A job that merely lacks its input must fail, and not pass for a preset.
bool is_preset(const Candidate& candidate, const std::set<io::Path>& extended) {
  if (!candidate.file) return false;
  const JobFile& file = *candidate.file;
  if (extended.contains(io::full_path(candidate.path)))
    return !file.sets("input") || !file.sets("output");
  return !candidate.is_named && !file.sets("input") && !file.sets("output");
}

void link_outputs(std::vector<Task>& tasks) {
  std::map<io::Path, size_t> makers;
  for (size_t i = 0; i < tasks.size(); ++i) {
    for (const io::Path& product : tasks[i].products) {
      if (const size_t maker = makers.try_emplace(product, i).first->second; maker != i) {
        throw Error(Fault::usage,
                    "{} and {} would both write {}. Give them different outputs; {{model}} and "
                    "{{seed}} in one are filled in.",
                    tasks[maker].name, tasks[i].name, product.string());
      }
    }
  }
  for (size_t i = 0; i < tasks.size(); ++i) {
    if (const auto maker = makers.find(tasks[i].input); maker != makers.end() && maker->second != i)
      tasks[i].needs = maker->second;
  }
  for (size_t i = 0; i < tasks.size(); ++i) {
    if (ancestry_of(tasks, i).depth == tasks.size())
      throw Error(Fault::usage, "{}: its input comes of a circle of jobs. Break it.",
                  tasks[i].name);
  }
}

}  // namespace

Plan plan_batch(std::span<const io::Path> targets, Notes& notes) {
  Plan plan;
  std::vector<Candidate> candidates = find_candidates(targets, plan);
  parallel_for(candidates.size(), 4, [&](size_t i) { expand(candidates[i]); });
  std::set<io::Path> extended;
  for (const Candidate& candidate : candidates) {
    for (size_t i = 1; candidate.file && i < candidate.file->files.size(); ++i)
      extended.insert(io::full_path(candidate.file->files[i - 1]));
  }
  std::vector<std::string> unused;
  plan.files.assign(extended.begin(), extended.end());
  for (Candidate& candidate : candidates) {
    plan.files.push_back(candidate.path);
    plan.folders.insert(plan.folders.end(), candidate.folders.begin(), candidate.folders.end());
    if (!is_preset(candidate, extended)) {
      std::ranges::move(candidate.tasks, std::back_inserter(plan.tasks));
    } else if (!extended.contains(io::full_path(candidate.path))) {
      unused.push_back(candidate.path.generic_string());
    }
  }
  if (!unused.empty())
    notes.info("not_jobs",
               fmt::format("Passing over {}, with no input and no output.", some_of(unused)),
               unused.size());
  if (plan.tasks.empty())
    throw Error(Fault::usage,
                "No job found. Name .toml files that have a kind, an input and an output, or "
                "folders of them.");
  link_outputs(plan.tasks);
  return plan;
}

Ancestry ancestry_of(std::span<const Task> tasks, size_t task) {
  Ancestry ancestry{task};
  while (tasks[ancestry.first].needs && ancestry.depth < tasks.size())
    ancestry = {*tasks[ancestry.first].needs, ancestry.depth + 1};
  return ancestry;
}

}  // namespace vatbake::bake
