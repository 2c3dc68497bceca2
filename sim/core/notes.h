// What a stage tells the user short of failing. Stages collect; only the command line prints.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace vatbake {

enum class Level { info, warning };

struct Note {
  Level level = Level::info;
  std::string code;  // stable, for scripts: "unreached_pieces"
  std::string message;
  size_t count = 1;  // of the things that it is about
};

struct Notes {
  std::vector<Note> all;
  std::function<void(const Note&)> listener;  // hears each note as it is made; may be empty

  void add(Note note);
  void info(std::string code, std::string message, size_t count = 1);
  void warn(std::string code, std::string message, size_t count = 1);
};

/// Hears which stage is running and the share of it that is done, from 0 to 1.
using Progress = std::function<void(std::string_view stage, double done)>;

inline void no_progress(std::string_view /*stage*/, double /*done*/) {}

}  // namespace vatbake
