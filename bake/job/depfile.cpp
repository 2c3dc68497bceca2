#include "bake/job/depfile.h"

#include "sim/core/error.h"

namespace vatbake::bake {
namespace {

// Ninja takes no comments, so a depfile is known by how its rule is laid out.
constexpr std::string_view rule_mark = ": \\\n  ";

std::string for_make(const io::Path& path) {
  std::string text;
  for (const char c : path.generic_string()) {
    if (c == ' ' || c == '#' || c == ':') text += '\\';
    if (c == '$') text += '$';
    text += c == '\n' ? '?' : c;
  }
  return text;
}

}  // namespace

std::string depfile_text(std::span<const io::Path> targets, std::vector<io::Path> inputs) {
  std::error_code ignored;
  std::erase_if(inputs,
                [&](const io::Path& path) { return !std::filesystem::exists(path, ignored); });
  for (io::Path& path : inputs) path = io::full_path(path);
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
  io::write_files(
      std::array{io::OutputFile{
          path, depfile_text(std::array{target.lexically_normal()}, std::move(inputs))}},
      {});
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
