#include "cli/console.h"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <algorithm>
#include <cstdlib>

#include "io/os/system.h"

// spdlog brings in windows.h, whose macros would reach the later files of this folder.
#undef far
#undef near

namespace vatbake::cli {
namespace {

constexpr int bar_width = 30;
constexpr double redraw_seconds = 0.1;
// With no terminal, progress lines are at least this long and a quarter of the work apart.
constexpr double line_seconds = 2;

bool wants_color() {
  const char* no_color = std::getenv("NO_COLOR");  // NOLINT(concurrency-mt-unsafe): at start-up
  return no_color == nullptr || *no_color == '\0';
}

}  // namespace

Console::Console() : is_terminal_(io::stderr_is_terminal()) {
  const auto mode = wants_color() ? spdlog::color_mode::automatic : spdlog::color_mode::never;
  log_ = std::make_shared<spdlog::logger>(
      "vatbake", std::make_shared<spdlog::sinks::stderr_color_sink_mt>(mode));
  log_->set_formatter(std::make_unique<spdlog::pattern_formatter>(
      "%^%l%$: %v", spdlog::pattern_time_type::local, "\n"));  // the same line end on every system
}

void Console::set_verbosity(Verbosity verbosity) {
  verbosity_ = verbosity;
  if (verbosity == Verbosity::quiet) log_->set_level(spdlog::level::warn);
  if (verbosity == Verbosity::verbose) log_->set_level(spdlog::level::debug);
}

void Console::note(const Note& note) {
  clear_bar();
  has_warned_ = has_warned_ || note.level == Level::warning;
  log_->log(note.level == Level::warning ? spdlog::level::warn : spdlog::level::info,
            printable(note.message));
}

void Console::error(std::string_view message) {
  clear_bar();
  has_warned_ = true;
  log_->error(printable(message));
}

void Console::progress(std::string_view stage, double done) {
  const Clock::time_point now = Clock::now();
  const auto since = [&](Clock::time_point then) {
    return std::chrono::duration<double>(now - then).count();
  };
  if (stage != stage_) {
    stage_ = stage;
    stage_start_ = last_shown_ = now;
    last_done_ = 0;
  }
  if (done >= 1) {
    clear_bar();
    log_->debug("{} took {:.3f} s", stage, since(stage_start_));
    stage_.clear();
    return;
  }
  const bool is_due = is_terminal_
                          ? since(last_shown_) >= redraw_seconds
                          : since(last_shown_) >= line_seconds && done >= last_done_ + 0.25;
  if (verbosity_ == Verbosity::quiet || done <= 0 || !is_due) return;
  last_shown_ = now;
  last_done_ = done;
  const std::string figures = fmt::format("{:.0f}%, about {:.0f} s left", 100 * done,
                                          since(stage_start_) * (1 - done) / done);
  if (is_terminal_) {
    const std::string filled(static_cast<size_t>(done * bar_width), '#');
    std::fputs(fmt::format("\r{} [{:<{}}] {}\x1b[K", stage, filled, bar_width, figures).c_str(),
               stderr);
    bar_shown_ = true;
  } else {
    log_->info("{} {}", stage, figures);
  }
}

void Console::clear_bar() {
  if (bar_shown_) std::fputs("\r\x1b[K", stderr);
  bar_shown_ = false;
}

std::string printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(
      safe, [](char c) { return static_cast<unsigned char>(c) < ' ' && c != '\n'; }, '?');
  return safe;
}

}  // namespace vatbake::cli
