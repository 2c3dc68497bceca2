#include "sim/scene/namesakes.h"

#include <algorithm>
#include <tuple>

namespace vatbake {
namespace {

std::vector<size_t> namesakes_of(const Model& model, size_t node) {
  std::vector<size_t> all;
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    if (model.nodes[i].name == model.nodes[node].name) all.push_back(i);
  }
  return all;
}

size_t like_named_ancestors(const Model& a, size_t in_a, const Model& b, size_t in_b) {
  size_t count = 0;
  for (auto i = a.nodes[in_a].parent, k = b.nodes[in_b].parent;
       i && k && a.nodes[*i].name == b.nodes[*k].name;
       i = a.nodes[*i].parent, k = b.nodes[*k].parent)
    ++count;
  return count;
}

}  // namespace

size_t best_namesake(const Model& model, size_t named, const Model& other, size_t wanted) {
  const std::vector<size_t> ours = namesakes_of(model, named);
  if (ours.size() == 1) return named;
  const std::vector<size_t> theirs = namesakes_of(other, wanted);
  const auto place = static_cast<size_t>(std::ranges::find(theirs, wanted) - theirs.begin());
  return std::ranges::max(ours, {}, [&](size_t node) {
    return std::tuple(model.nodes[node].mesh.has_value() == other.nodes[wanted].mesh.has_value(),
                      like_named_ancestors(model, node, other, wanted),
                      place < ours.size() && ours[place] == node);
  });
}

}  // namespace vatbake
