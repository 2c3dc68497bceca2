// What every job that reads a model has in common.
#pragma once

#include "bake/settings/setting.h"
#include "io/model_reader.h"

namespace vatbake::bake {

struct ImportSettings {
  io::ReadOptions read;
  std::vector<std::string> include;
  std::vector<std::string> exclude;
  bool keep_helpers = false;
};

struct Job {
  io::Path input;
  io::Path output;
  ImportSettings import;
  uint64_t seed = 1;
  int threads = 0;
  std::optional<double> max_memory;  // bytes
};

[[nodiscard]] Settings import_settings(ImportSettings& import);
[[nodiscard]] Settings job_settings(Job& job, const std::string& output_help);

/// Fails if the job has no input or no output.
void check_paths(const Job& job);

/// Fails if `bytes` is more than the job may use.
void check_memory(const Job& job, double bytes);

}  // namespace vatbake::bake
