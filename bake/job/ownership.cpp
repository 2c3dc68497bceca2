#include "bake/job/ownership.h"

#include <algorithm>
#include <array>

#include "sim/core/error.h"

namespace vatbake::bake {
namespace {

/// A bake that was killed may have left files but no manifest. Those still carry the tool's name.
bool was_written_here(const io::Path& path) {
  using namespace std::string_view_literals;
  // A glb names its generator after its accessors, which can run to any length.
  const bool is_glb = io::read_start(path, 4) == "glTF";
  std::error_code ignored;
  const io::Bytes start =
      io::read_start(path, is_glb ? std::filesystem::file_size(path, ignored) : size_t{1} << 20);
  return std::ranges::any_of(
      std::array{R"("generator":"vatbake")"sv, R"("generator": "vatbake")"sv,
                 "Written by vatbake"sv, "software\0string\0\7\0\0\0vatbake"sv},
      [&](std::string_view mark) { return start.find(mark) != std::string::npos; });
}

}  // namespace

void check_ours(const io::Path& path, std::span<const io::Path> inputs) {
  io::check_replaceable(path, inputs);
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored) || was_written_here(path)) return;
  throw Error(
      Fault::output,
      "{}: is not from an earlier bake, and would be lost. Move it, or choose another name.",
      path.string());
}

}  // namespace vatbake::bake
