#include "sim/bones/sheet.h"

#include <numeric>

#include "sim/core/assert.h"

namespace vatbake::sim {
namespace {

constexpr double widest_closing_gap = 1.5;  // of the widest other gap, for a sheet to be a ring
constexpr double most_rungs = 4;            // on one link

/// The links of one chain.
struct Strand {
  size_t first = 0;
  size_t count = 0;
  Vec3 middle{0};
};

struct Seam {
  size_t a = 0;  // strands
  size_t b = 0;
  double gap = 0;  // m
};

std::vector<Strand> strands_of(std::span<const Link> links, std::span<const BodyState> rest) {
  std::vector<Strand> strands;
  for (size_t i = 0; i < links.size(); ++i) {
    if (links[i].root == i) strands.push_back({i, 0, rest[i].center});
    ++strands.back().count;
  }
  return strands;
}

/// Takes the narrowest gaps first, while each strand has at most two neighbours and no ring forms.
/// The last seam is the one that would close the ring.
std::vector<Seam> seams_of(std::span<const Strand> strands) {
  std::vector<Seam> all;
  for (size_t a = 0; a < strands.size(); ++a) {
    for (size_t b = 0; b < a; ++b)
      all.push_back({a, b, (strands[a].middle - strands[b].middle).length()});
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const Seam& x, const Seam& y) { return x.gap < y.gap; });
  std::vector<int> neighbours(strands.size());
  std::vector<size_t> pieces(strands.size());
  std::iota(pieces.begin(), pieces.end(), 0);
  std::vector<Seam> seams;
  const auto is_free = [&](const Seam& seam) {
    return neighbours[seam.a] < 2 && neighbours[seam.b] < 2;
  };
  for (const Seam& seam : all) {
    if (!is_free(seam) || pieces[seam.a] == pieces[seam.b]) continue;
    std::ranges::replace(pieces, size_t{pieces[seam.a]}, size_t{pieces[seam.b]});
    ++neighbours[seam.a];
    ++neighbours[seam.b];
    seams.push_back(seam);
  }
  seams.push_back(*std::ranges::find_if(all, is_free));
  return seams;
}

Anchor along_rod(const Rod& rod, double share) {
  return {rod.end.link, mix(rod.start.arm, rod.end.arm, share),
          mix(rod.start.reach, rod.end.reach, share)};
}

}  // namespace

Sheet sheet_of(std::span<const Link> links, std::span<const Rod> rods,
               std::span<const BodyState> rest, const Dynamics& node, double thinnest) {
  VATBAKE_ASSERT(rods.size() == links.size() && rest.size() == links.size());
  const std::vector<Strand> strands = strands_of(links, rest);
  if (strands.size() < 2) return {};
  std::vector<Seam> seams = seams_of(strands);
  const bool looks_closed = seams.back().gap < widest_closing_gap * seams[seams.size() - 2].gap;
  if (strands.size() < 3 || node.linking == Linking::open ||
      (node.linking == Linking::nearest && !looks_closed))
    seams.pop_back();

  Sheet sheet;
  const double rate = 2 * pi * node.link_frequency;
  for (const Seam& seam : seams) {
    const Strand& one = strands[seam.a];
    const Strand& other = strands[seam.b];
    for (size_t i = 0; i < std::max(one.count, other.count); ++i) {
      const size_t a = one.first + std::min(i, one.count - 1);
      const size_t b = other.first + std::min(i, other.count - 1);
      const double mass = std::min(links[a].mass, links[b].mass);
      sheet.ties.push_back({a, b, {mass * rate * rate, mass * rate}});
      const double radius = (rods[a].radius + rods[b].radius) / 2;
      const double length = std::max(links[a].tip.length(), links[b].tip.length());
      const double count = std::clamp(std::ceil(length / (thinnest + radius)), 1.0, most_rungs);
      for (int k = 1; k <= count; ++k)
        sheet.rungs.push_back({along_rod(rods[a], i < one.count ? k / count : 1),
                               along_rod(rods[b], i < other.count ? k / count : 1), radius});
    }
  }
  return sheet;
}

}  // namespace vatbake::sim
