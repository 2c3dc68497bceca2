// A job file, with the presets that it extends.
#pragma once

#include "io/files/inputs.h"
#include "sim/settings/setting.h"

namespace vatbake::bake {

struct JobFile {
  std::optional<Value> kind;
  std::vector<Value> layers;    // tables without `kind` and `extends`; later ones win
  std::vector<io::Path> files;  // one a layer, so the job's own is the last

  /// Whether some layer has this key at its top.
  [[nodiscard]] bool sets(std::string_view key) const;
};

[[nodiscard]] JobFile read_job_file(const io::Path& path, io::Inputs& inputs);

/// The same for a table that stands for the file at `path`.
[[nodiscard]] JobFile job_file_of(Value table, const io::Path& path, io::Inputs& inputs);

/// Its `kind` must be this one, if it is given.
void apply_job_file(const Settings& settings, const JobFile& job, std::string_view kind);

}  // namespace vatbake::bake
