#include "bake/batch/plan.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "bake/batch/tasks.h"
#include "bake/export/kits/kits.h"
#include "io/files/glob.h"
#include "io/os/paths.h"
#include "sim/core/disjoint_sets.h"
#include "sim/core/error.h"
#include "sim/core/names.h"
#include "sim/core/parallel.h"

namespace vatbake::bake {
namespace {

constexpr int most_rounds = 8;  // of patterns that match the results of patterns

struct Candidate {
  io::Path path;
  bool is_named = false;  // and not just found in a folder
  std::optional<JobFile> file;
  Expanded expanded;
};

/// In order of full path, so that every machine divides them into the same shards.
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

void read_candidate(Candidate& candidate) {
  try {
    io::Inputs inputs;  // the plan lists the job files itself
    candidate.file = read_job_file(candidate.path, inputs);
    candidate.expanded = tasks_of(*candidate.file, {});
  } catch (const Error& error) {
    candidate.expanded.tasks = {broken_task(candidate.path, error)};
  }
}

/// What a pattern matches depends on what the batch will write, and the other way round.
void resolve_patterns(std::span<Candidate> candidates) {
  Planned before;
  for (int round = 0; round < most_rounds; ++round) {
    Planned planned;
    for (const Candidate& candidate : candidates) {
      for (const Task& task : candidate.expanded.tasks) {
        if (!task.products.empty() && is_output_model(task.products[0]) &&
            task.products[0] != task.input)
          planned[task.products[0]] = task.input;
      }
    }
    if (planned == before) return;
    for (Candidate& candidate : candidates) {
      if (candidate.expanded.is_pattern) candidate.expanded = tasks_of(*candidate.file, planned);
    }
    before = std::move(planned);
  }
}

/// A job that lacks its input, or misspells it, must fail, and not pass for a preset.
bool is_preset(const Candidate& candidate, const std::set<io::Path>& extended) {
  if (!candidate.file) return false;
  const JobFile& file = *candidate.file;
  if (extended.contains(io::full_path(candidate.path)))
    return !file.sets("input") || !file.sets("output");
  return !candidate.is_named && !file.sets("input") && !file.sets("output") &&
         (!file.kind || candidate.expanded.has_sound_keys);
}

void link_outputs(std::vector<Task>& tasks) {
  std::map<io::Path, size_t> makers;
  for (size_t i = 0; i < tasks.size(); ++i) {
    for (const io::Path& product : tasks[i].products) {
      if (const size_t maker = makers.try_emplace(io::fold_case(product), i).first->second;
          maker != i) {
        throw Error(Fault::usage,
                    "{} and {} would both write {}. Give them different outputs; {{model}} and "
                    "{{seed}} in one are filled in.",
                    tasks[maker].name, tasks[i].name, product.string());
      }
    }
  }
  for (size_t i = 0; i < tasks.size(); ++i) {
    for (const io::Path& model : tasks[i].models) {
      if (const auto maker = makers.find(io::fold_case(model));
          maker != makers.end() && maker->second != i)
        tasks[i].needs.push_back(maker->second);
    }
  }
}

/// Of the bakes whose names give the same kit folder, the first keeps it. So they run in order.
void order_namesakes(std::vector<Task>& tasks) {
  std::map<io::Path, size_t> last;
  for (size_t i = 0; i < tasks.size(); ++i) {
    tasks[i].follows = tasks[i].needs;
    for (const io::Path& product : tasks[i].products) {
      if (!product.string().ends_with(manifest_suffix)) continue;
      const std::string id = lower_case(identifier(product.filename().string()));
      size_t& before = last.try_emplace(product.parent_path() / id, i).first->second;
      if (before != i) tasks[i].follows.push_back(std::exchange(before, i));
    }
  }
}

void rank_tasks(std::vector<Task>& tasks) {
  DisjointSets groups(tasks.size());
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (size_t i = 0; i < tasks.size(); ++i) {
      for (const size_t needed : tasks[i].follows) {
        groups.join(static_cast<uint32_t>(i), static_cast<uint32_t>(needed));
        has_changed = has_changed || tasks[i].depth <= tasks[needed].depth;
        tasks[i].depth = std::max(tasks[i].depth, tasks[needed].depth + 1);
      }
      if (tasks[i].depth > tasks.size())
        throw Error(Fault::usage, "{}: its input comes of a circle of jobs. Break it.",
                    tasks[i].name);
    }
  }
  std::map<size_t, size_t> numbers;
  for (size_t i = 0; i < tasks.size(); ++i)
    tasks[i].group =
        numbers.try_emplace(groups.find(static_cast<uint32_t>(i)), numbers.size()).first->second;
}

}  // namespace

Plan plan_batch(std::span<const io::Path> targets, Notes& notes) {
  Plan plan;
  std::vector<Candidate> candidates = find_candidates(targets, plan);
  parallel_for(candidates.size(), 4, [&](size_t i) { read_candidate(candidates[i]); });
  resolve_patterns(candidates);
  std::set<io::Path> extended;
  for (const Candidate& candidate : candidates) {
    for (size_t i = 1; candidate.file && i < candidate.file->files.size(); ++i)
      extended.insert(io::full_path(candidate.file->files[i - 1]));
  }
  std::vector<std::string> unused;
  plan.files.assign(extended.begin(), extended.end());
  for (Candidate& candidate : candidates) {
    plan.files.push_back(candidate.path);
    plan.folders.insert(plan.folders.end(), candidate.expanded.folders.begin(),
                        candidate.expanded.folders.end());
    if (!is_preset(candidate, extended)) {
      std::ranges::move(candidate.expanded.tasks, std::back_inserter(plan.tasks));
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
  order_namesakes(plan.tasks);
  rank_tasks(plan.tasks);
  return plan;
}

}  // namespace vatbake::bake
