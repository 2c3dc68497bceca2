// The log and the progress bar, on stderr.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "sim/core/notes.h"

namespace spdlog {
class logger;
}

namespace vatbake::cli {

enum class Verbosity { quiet, normal, verbose };

class Console {
 public:
  Console();

  void set_verbosity(Verbosity verbosity);
  void note(const Note& note);
  void error(std::string_view message);
  void progress(std::string_view stage, double done);

  /// Whether it has shown a warning or an error.
  [[nodiscard]] bool has_warned() const { return has_warned_; }

 private:
  using Clock = std::chrono::steady_clock;

  void clear_bar();

  std::shared_ptr<spdlog::logger> log_;
  Verbosity verbosity_ = Verbosity::normal;
  bool is_terminal_;
  bool has_warned_ = false;
  bool bar_shown_ = false;
  std::string stage_;
  Clock::time_point stage_start_;
  Clock::time_point last_shown_;
  double last_done_ = 0;
};

/// Replaces control characters, so that a name from a file cannot send commands to the terminal.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace vatbake::cli
