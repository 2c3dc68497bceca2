// The job as it is being tuned. It is the text of its file, so what is saved is what was seen.
#pragma once

#include "bake/batch/any_job.h"

namespace vatbake::bake {

struct Draft {
  io::Path path;
  std::string text;
};

/// A draft, as the shell would read it. Its settings are bound to its job, so it cannot be copied.
struct OpenDraft {
  OpenDraft(const Draft& draft, io::Inputs& inputs);
  OpenDraft(const OpenDraft&) = delete;
  OpenDraft& operator=(const OpenDraft&) = delete;
  ~OpenDraft() = default;

  JobFile file;
  AnyJob job;
  Settings settings;
};

/// The job to start with: "pack" for an animated character, and otherwise "collapse".
[[nodiscard]] std::string kind_for(const io::Path& model, Notes& notes);

/// The text of a job file, or nothing if it is missing or empty.
[[nodiscard]] std::optional<std::string> text_on_disk(const io::Path& path);

/// A job file as it is, or the job beside a model: the one that is there, or else a new one.
[[nodiscard]] Draft draft_for(const io::Path& target, const std::optional<std::string>& kind,
                              Notes& notes);

/// Sets a key to a value as it was typed, or with none takes it out. Fails if the job would not be
/// valid, or would read or write another path.
[[nodiscard]] Draft with_change(Draft draft, const std::string& key,
                                const std::optional<std::string>& typed);

}  // namespace vatbake::bake
