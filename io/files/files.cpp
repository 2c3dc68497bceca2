#include "io/files/files.h"

#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>
#include <random>
#include <system_error>
#include <vector>

#include "io/os/paths.h"
#include "sim/core/error.h"
#include "sim/core/limits.h"
#include "sim/core/names.h"

namespace vatbake::io {
namespace {

namespace fs = std::filesystem;

std::string last_system_error() {
  return std::generic_category().message(errno);
}

Error cannot_write(const Path& path, const std::string& reason) {
  return {Fault::output, "{}: cannot write: {}. Free space, fix permissions or choose another -o.",
          path.string(), reason};
}

void make_folder(const Path& folder) {
  std::error_code failure;
  if (!folder.empty()) fs::create_directories(folder, failure);
  if (failure) throw cannot_write(folder, failure.message());
}

/// Removes the old temporary files of a killed bake. Another machine may still be writing new ones.
void remove_stale_parts(const Path& folder) {
  std::error_code ignored;
  for (const FolderEntry& entry : list_folder(folder)) {
    if (matches(".vatbake-*.part", entry.name.string()) &&
        write_time(folder / entry.name) < fs::file_time_type::clock::now() - std::chrono::hours(1))
      fs::remove(folder / entry.name, ignored);
  }
}

void check_distinct(std::span<const OutputFile> files) {
  std::map<Path, Path> spellings;
  for (const OutputFile& file : files) {
    const Path& first = spellings.try_emplace(fold_case(file.path), file.path).first->second;
    if (first == file.path) continue;
    throw Error(Fault::output, "{} and {} are one file on this system. Rename one of them.",
                first.string(), file.path.string());
  }
}

void check_not_held(const Path& path) {
  if (!is_held_open(path)) return;
  throw Error(Fault::output, "{}: is open in another program. Close it there, and try again.",
              path.string());
}

/// Files under temporary names. Any not renamed by the end are removed.
class Staging {
 public:
  Staging() = default;
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() {
    std::error_code ignored;
    for (const Path& path : paths_) fs::remove(path, ignored);
  }

  /// Errors name `shown`, as the user does not know the temporary name.
  void write(const Path& folder, std::string_view bytes, const Path& shown) {
    make_folder(folder);
    paths_.push_back(folder / fmt::format(".vatbake-{}-{}.part", token_, paths_.size()));
    std::ofstream stream(paths_.back(), std::ios::binary);
    stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    if (stream) stream.close();
    if (!stream) throw cannot_write(shown, last_system_error());
  }

  void rename(size_t index, const Path& target) {
    if (const std::error_code failure = replace_file(paths_[index], target))
      throw cannot_write(target, failure.message());
  }

 private:
  uint32_t token_ =
      std::random_device()();  // containers that share a folder often share a process id
  std::vector<Path> paths_;
};

}  // namespace

Bytes read_file(const Path& path) {
  return blaming(path.string(), [&] {
    std::error_code failure;
    if (fs::is_directory(path, failure)) throw Error(Fault::input, "is a folder. Name a file.");
    const uintmax_t size = fs::file_size(path, failure);
    if (failure) throw Error(Fault::input, "cannot read: {}. Check the path.", failure.message());
    if (size == 0) throw Error(Fault::input, "is empty. Save or copy it again.");
    enforce(file_limit, size);
    Bytes bytes = read_start(path, size);
    if (bytes.size() != size) {
      throw Error(Fault::input, "cannot read: {}. Check its permissions.", last_system_error());
    }
    return bytes;
  });
}

Bytes read_start(const Path& path, size_t count) {
  Bytes bytes(count, '\0');
  std::ifstream stream(path, std::ios::binary);
  stream.read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(static_cast<size_t>(stream.gcount()));
  return bytes;
}

void check_writable(const Path& folder) {
  Staging().write(folder, "?", folder);
  remove_stale_parts(folder);
}

void check_replaceable(const Path& path, std::span<const Path> inputs) {
  if (const std::string fault = fault_of_path(path); !fault.empty())
    throw Error(Fault::output, "{}: {}", path.string(), fault);
  std::error_code ignored;
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
    throw Error(Fault::output, "{}: is there already, and is not a file. Choose another -o.",
                path.string());
  }
  for (const Path& input : inputs) {
    if (fs::equivalent(path, input, ignored)) {
      throw Error(Fault::output,
                  "{}: is an input, and would be lost. Choose another output or name.",
                  path.string());
    }
  }
}

void write_files(std::span<const OutputFile> files, std::span<const Path> inputs) {
  for (const OutputFile& file : files) check_replaceable(file.path, inputs);
  check_distinct(files);
  if (files.empty()) return;
  make_folder(files[0].path.parent_path());
  const FolderLock lock(files[0].path.parent_path());
  Staging staging;
  for (const OutputFile& file : files)
    staging.write(file.path.parent_path(), file.bytes, file.path);
  for (const OutputFile& file : files) check_not_held(file.path);
  for (size_t i = 0; i < files.size(); ++i) staging.rename(i, files[i].path);
}

std::string hash_of(std::string_view bytes) {
  return fmt::format("xxh3:{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

std::optional<std::string> hash_of_file(const Path& path) {
  std::error_code failure;
  const uintmax_t size = fs::file_size(path, failure);
  if (failure || size > file_limit.most) return std::nullopt;
  return hash_of(read_start(path, size));
}

Path full_path(const Path& path) {
  std::error_code failure;
  const Path absolute = fs::absolute(path.empty() ? "." : path, failure);
  const Path followed = fs::weakly_canonical(absolute.parent_path(), failure) / absolute.filename();
  return (failure ? absolute : followed).lexically_normal();
}

void keep_distinct(std::vector<Path>& paths) {
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
}

bool was_saved_since(std::span<const Path> paths, fs::file_time_type then) {
  return std::ranges::any_of(paths, [&](const Path& path) {
    std::error_code ignored;
    const fs::file_time_type saved = write_time(path);
    // A time in the future comes from a wrong clock, so it is ignored.
    return saved >= then && saved <= fs::file_time_type::clock::now() &&
           fs::is_regular_file(path, ignored);
  });
}

std::string extension_of(const Path& path) {
  return lower_case(path.extension().string());
}

bool is_forbidden_in_name(char c) {
  return static_cast<unsigned char>(c) < ' ' ||
         std::string_view("/\\:*?\"<>|").find(c) != std::string_view::npos;
}

}  // namespace vatbake::io
