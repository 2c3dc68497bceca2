#include "tests/support/files.h"

#include <cstdlib>
#include <random>
#include <regex>
#include <thread>

#include "tests/support/system.h"

namespace vatbake::test {

namespace fs = std::filesystem;

Scratch::Scratch() {
  static int count = 0;
  path_ = fs::temp_directory_path() /
          fmt::format("vatbake-test-{}-{}", std::random_device()(), count++);
  fs::remove_all(path_);
  fs::create_directories(path_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

io::Path Scratch::write(const io::Path& name, const io::Bytes& bytes) {
  io::write_files(std::array{io::OutputFile{path_ / name, bytes}}, {});
  return path_ / name;
}

Outcome Scratch::run(const std::string& arguments, const std::string& ulimit) {
  return run_program(path_, arguments, ulimit);
}

Outcome outcome_of(io::Child& child) {
  while (true) {
    if (const std::optional<io::Exit> exit = child.poll())
      return {exit->signal == 0 ? exit->code : -1, exit->out, exit->err};
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

bool contains_pattern(const std::string& text, const std::string& pattern) {
  return std::regex_search(text, std::regex(pattern, std::regex::extended));
}

std::map<std::string, std::string> snapshot(const io::Path& folder) {
  std::map<std::string, std::string> hashes;
  for (const auto& entry : fs::directory_iterator(folder)) {
    hashes[entry.path().filename().string()] =
        io::hash_of(io::read_start(entry, entry.file_size()));
  }
  return hashes;
}

io::Path source_file(const io::Path& relative) {
  return VATBAKE_SOURCE / relative;
}

std::optional<io::Path> corpus() {
  const char* named = std::getenv("VATBAKE_CORPUS");  // NOLINT(concurrency-mt-unsafe): one thread
  const io::Path path = named != nullptr ? named : source_file("../shared/corpus");
  return fs::exists(path) ? std::optional(path) : std::nullopt;
}

io::ModelFile read_model(const io::Path& path, Notes& notes, const io::ReadOptions& options) {
  io::Inputs inputs;
  return io::read_model(path, options, inputs, notes);
}

}  // namespace vatbake::test
