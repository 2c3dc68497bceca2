#include "io/journal.h"

#include <mutex>
#include <set>
#include <utility>

namespace vatbake::io {
namespace {

struct Journal {
  std::mutex mutex;
  std::set<Path> inputs;
  std::set<Path> outputs;
  std::function<LastWords(const Error&)> say;
  LastWords usual_words;
  bool has_suspect = false;
};

Journal& journal() {
  static Journal one;
  return one;
}

}  // namespace

void note_input(const Path& path) {
  const std::lock_guard lock(journal().mutex);
  journal().inputs.insert(path);
}

void note_output(const Path& path) {
  const std::lock_guard lock(journal().mutex);
  journal().outputs.insert(path);
}

std::vector<Path> noted_inputs() {
  const std::lock_guard lock(journal().mutex);
  std::vector<Path> inputs;
  for (const Path& path : journal().inputs) {
    if (!journal().outputs.contains(path)) inputs.push_back(path);
  }
  return inputs;
}

void report_crashes(std::function<LastWords(const Error&)> say) {
  journal().usual_words =
      say(Error(Fault::input, "vatbake crashed. Please report it, with the input."));
  journal().say = std::move(say);
  set_last_words(&journal().usual_words);
}

// When threads read several files at once, the first to start takes the blame.
Suspect::Suspect(const Path& path) {
  const std::lock_guard lock(journal().mutex);
  if (!journal().say || std::exchange(journal().has_suspect, true)) return;
  words_ = journal().say(
      Error(Fault::input, "{}: crashed its reader, so it is probably damaged. Export it again.",
            path.string()));
  before_ = set_last_words(&words_);
}

Suspect::~Suspect() {
  if (before_ == nullptr) return;
  const std::lock_guard lock(journal().mutex);
  set_last_words(before_);
  journal().has_suspect = false;
}

}  // namespace vatbake::io
