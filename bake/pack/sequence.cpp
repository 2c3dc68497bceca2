#include "bake/pack/sequence.h"

#include <charconv>
#include <map>

#include "bake/source.h"
#include "io/journal.h"
#include "sim/sample/vertices.h"
#include "sim/scene/error.h"

namespace vatbake::bake {

std::vector<io::Path> find_sequence(const io::Path& path) {
  const std::string stem = path.stem().string();
  const char* digits = stem.find('#') == std::string::npos ? "0123456789" : "#";
  const size_t last = stem.find_last_of(digits);
  if (last == std::string::npos) return {};
  const std::string before = stem.substr(0, stem.find_last_not_of(digits, last) + 1);
  const std::string after = stem.substr(last + 1) + path.extension().string();
  std::map<uint64_t, io::Path> numbered;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(
           path.has_parent_path() ? path.parent_path() : ".", ignored)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(before)) continue;
    uint64_t number = 0;
    const auto [end, failure] =
        std::from_chars(name.data() + before.size(), name.data() + name.size(), number);
    if (failure == std::errc() && end == after) numbered[number] = path.parent_path() / name;
  }
  std::vector<io::Path> files;
  for (const auto& [number, file] : numbered) {
    if (const uint64_t wanted = numbered.begin()->first + files.size(); number != wanted) {
      throw Error(Fault::input,
                  "{}: has no animation, and as a sequence it lacks number {}. Export every frame.",
                  path.string(), wanted);
    }
    files.push_back(file);
  }
  if (files.empty()) return files;
  // The result is also out of date when the sequence grows, at either end.
  const size_t width = files[0].filename().string().size() - before.size() - after.size();
  for (const uint64_t number : {numbered.begin()->first - 1, numbered.rbegin()->first + 1})
    io::note_input(path.parent_path() / fmt::format("{}{:0{}}{}", before, number, width, after));
  return files;
}

Mesh read_frame(const io::Path& path, const ImportSettings& settings, const Mesh* first) {
  Notes repeated;  // the first file's notes have been made
  Model model = io::read_model(path, settings.read, repeated).model;
  select_meshes(model, settings, repeated);
  Mesh whole;
  for (Part& part : parts_of(model)) append(whole, std::move(part.mesh));
  whole = sim::unwelded(whole);
  if (first == nullptr || sim::have_same_topology(*first, whole)) return whole;
  throw Error(Fault::input,
              "{}: its topology is not the first frame's ({} triangles against {}{}). Export with "
              "no remeshing, and "
              "triangulate before the mesh deforms.",
              path.filename().string(), whole.triangles.size(), first->triangles.size(),
              whole.triangles.size() == first->triangles.size() ? ", joined differently" : "");
}

}  // namespace vatbake::bake
