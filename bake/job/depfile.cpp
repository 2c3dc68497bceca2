#include "bake/job/depfile.h"

#include "sim/core/error.h"

namespace vatbake::bake {
namespace {

// Ninja takes no comments, so a depfile is known by how its rule is laid out.
constexpr std::string_view rule_mark = ": \\\n  ";

// Make or Ninja takes each of these for syntax, and no escape works in both.
constexpr std::string_view unwritable = "=|;'&\"*?<>^`\\\t\r\n";

/// In full, or else from the working folder if that leaves out a letter that cannot be written.
io::Path input_spelling(const io::Path& path) {
  io::Path full = io::full_path(path);
  if (full.generic_string().find_first_of(unwritable) == std::string::npos) return full;
  return full.lexically_proximate(std::filesystem::current_path());
}

std::string for_make(const io::Path& path) {
  std::string text;
  for (const char c : path.generic_string()) {
    if (unwritable.find(c) != std::string_view::npos) {
      throw Error(
          Fault::output,
          "{}: a depfile cannot name a path with {} in it, as Make or Ninja would misread it. "
          "Rename it, or drop --depfile.",
          path.string(), c < ' ' ? "a tab or line end" : std::string(1, c));
    }
    if (c == ' ' || c == '#' || c == ':') text += '\\';
    if (c == '$') text += '$';
    text += c;
  }
  return text;
}

}  // namespace

std::string depfile_text(std::span<const io::Path> targets, std::vector<io::Path> inputs) {
  std::error_code ignored;
  std::erase_if(inputs,
                [&](const io::Path& path) { return !std::filesystem::exists(path, ignored); });
  for (io::Path& path : inputs) path = input_spelling(path);
  io::keep_distinct(inputs);
  std::string text;
  for (const io::Path& target : targets) text += (text.empty() ? "" : " ") + for_make(target);
  text += ":";
  for (const io::Path& input : inputs) text += " \\\n  " + for_make(input);
  // With a rule of its own, an input that is later deleted does not stop Make.
  for (const io::Path& input : inputs) text += "\n" + for_make(input) + ":";
  return text + "\n";
}

void write_depfile(const io::Path& path, const io::Path& target, std::vector<io::Path> inputs) {
  const std::array targets{target.lexically_normal()};
  try {
    io::write_files(std::array{io::OutputFile{path, depfile_text(targets, std::move(inputs))}}, {});
  } catch (const Error&) {
    // The result is written by now. With an input that is never there, it cannot pass for fresh.
    const std::string rule =
        fmt::format("{0}{1}{2}\n{2}:\n", for_make(targets[0]), rule_mark, "vatbake-unknown-inputs");
    io::write_files(std::array{io::OutputFile{path, rule}}, {});
    throw;
  }
}

void check_depfile(const io::Path& path) {
  io::check_writable(path.parent_path());
  io::check_replaceable(path, {});
  const io::Bytes start = io::read_start(path, size_t{1} << 20);
  if (start.empty() || start.find(rule_mark) < start.find('\n')) return;
  throw Error(Fault::output,
              "{}: is not a depfile, and would be lost. Move it, or choose another name.",
              path.string());
}

}  // namespace vatbake::bake
