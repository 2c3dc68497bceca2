#include "sim/fracture/repair/tally.h"

#include <array>

namespace vatbake::sim {
namespace {

struct Wording {
  const char* code;
  const char* label;
  const char* advice = "";
};

constexpr std::array<Wording, 14> wordings{{
    {"welded_vertices", "Vertices welded to one all but in the same place"},
    {"degenerate_faces", "Triangles of no area dropped"},
    {"doubled_faces", "Doubled triangles dropped"},
    {"t_junctions", "T-junctions stitched"},
    {"non_manifold_edges", "Edges of more than two faces parted"},
    {"flipped_faces", "Triangles turned over to match their neighbours"},
    {"inside_out_shells", "Inside-out shells turned"},
    {"capped_flat_holes", "Flat holes capped"},
    {"capped_bent_holes", "Bent holes capped"},
    {"exposed_caps", "Caps that can be seen before the collapse",
     " They have the inside material. To leave them open, set repair.holes to \"keep\"."},
    {"thickened_sheets", "Sheets thickened"},
    {"kept_openings", "Shells given thin walls, as a cap would cover a window or what is behind it",
     " To fill them all the same, set repair.holes to \"cap\"."},
    {"hollowed_shells", "Shells hollowed"},
    {"left_solid", "Shells too thin to hollow"},
}};

}  // namespace

void add(Tally& tally, const Tally& more) {
  for (const auto& [fix, count] : more) tally[fix] += count;
}

void report(const Tally& tally, Notes& notes) {
  for (const auto& [fix, count] : tally) {
    const auto& [code, label, advice] = wordings.at(static_cast<size_t>(fix));
    if (count > 0) notes.info(code, label + (": " + std::to_string(count) + ".") + advice, count);
  }
}

}  // namespace vatbake::sim
