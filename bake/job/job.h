// What every job that reads a model has in common.
#pragma once

#include "bake/job/file_codecs.h"
#include "bake/job/stages.h"
#include "io/model/reader.h"
#include "sim/core/parallel.h"
#include "sim/settings/setting.h"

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
  std::vector<uint64_t> seeds;       // these two are for batches
  std::optional<double> timeout;     // s
};

inline constexpr double mebibyte = 1 << 20;

/// A bare number is of `unit` bytes, which are called `unit_name`.
[[nodiscard]] Codec<double> byte_size(double unit, std::string_view unit_name);
[[nodiscard]] Codec<double> memory_size();
[[nodiscard]] Codec<double> time_limit();

[[nodiscard]] Settings settings_of(ImportSettings& import);
[[nodiscard]] Settings job_settings(Job& job, const std::string& output_help);

/// In a batch, an output may hold {model}, {folder} and {seed}.
[[nodiscard]] bool has_blanks(std::string_view text);
[[nodiscard]] std::string with_blanks_filled(std::string text, const std::string& model,
                                             const std::string& folder, uint64_t seed);

/// Fails if the job has no input or no output, or stands for several bakes.
void check_paths(const Job& job);

/// Fails if `bytes` is more than the job, or else the machine, allows.
void check_memory(const std::optional<double>& max_memory, double bytes);

/// Runs a whole job on its threads, until the context stops it.
template <class Report, class Kind>
[[nodiscard]] Report run_job(Report (*run)(Kind, Context&), Kind job, Context& context) {
  Report report;
  const auto work = [&] { report = run(std::move(job), context); };
  with_threads(job.threads, work, context.stop);
  return report;
}

/// For stages whose errors do not name the job's input by themselves.
template <class Work>
[[nodiscard]] auto blaming_input(const Job& job, Work work) {
  return blaming(job.input.string(), work);
}

}  // namespace vatbake::bake
