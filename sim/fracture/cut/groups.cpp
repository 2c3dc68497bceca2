#include "sim/fracture/cut/groups.h"

#include <map>
#include <queue>

#include "sim/core/disjoint_sets.h"
#include "sim/core/parallel.h"
#include "sim/fracture/patterns/pattern.h"
#include "sim/fracture/shell/form.h"

namespace vatbake::sim {
namespace {

// The share of one piece that a shell must be due, to have a piece to itself.
constexpr double least_due = 0.06;
constexpr double least_due_of_metal = 0.02;

constexpr double splinters_a_board = 2.5;  // at the least, on average
constexpr size_t most_boards = 24;         // of one shell

/// In m², weighted by how finely it breaks.
double claim_of(const ClosedShell& closed) {
  return area_of(closed.shell) * traits_of(closed.made_of).fineness;
}

double claim_of(std::span<const ClosedShell> shells) {
  double claim = 0;
  for (const ClosedShell& closed : shells) claim += claim_of(closed);
  return claim;
}

size_t total_share(std::span<const ShellGroup> groups) {
  size_t total = 0;
  for (const ShellGroup& group : groups) total += group.share;
  return total;
}

/// It fills little of its box, and yet much of it faces along its grain, as a tube does not.
bool is_forked(const Shell& shell) {
  const Form form = form_of(shell);
  return volume_of(shell) < 0.2 * form.box_volume() && form.facing.x > 0.1 * area_of(shell);
}

bool is_walling(MadeOf kind) {
  return kind == MadeOf::stone || kind == MadeOf::brick;
}

std::vector<ClosedShell> with_wood_as_boards(std::vector<ClosedShell> shells, double claim_a_piece,
                                             double speck) {
  std::vector<std::vector<ClosedShell>> boards(shells.size());
  parallel_for(shells.size(), 1, [&](size_t i) {
    const auto most = static_cast<size_t>(claim_of(shells[i]) / claim_a_piece / splinters_a_board);
    if (shells[i].made_of == MadeOf::wood && most > 1) {
      boards[i] = boards_of(shells[i], std::min(most, most_boards), speck);
    } else {
      boards[i].push_back(std::move(shells[i]));
    }
  });
  shells.clear();
  for (std::vector<ClosedShell>& more : boards) std::ranges::move(more, std::back_inserter(shells));
  return shells;
}

/// Whether two panes lie side by side in one plane, with no more than a bar or a post between.
bool share_a_window(const Form& a, const Form& b) {
  const Vec3 apart = b.center - a.center;
  const double reach = 0.65 * (a.size.x + b.size.x);
  return a.is_flat() && b.is_flat() && std::abs(a.axes[2].dot(b.axes[2])) > 0.995 &&
         std::abs(a.axes[2].dot(apart)) < 0.03 * reach && std::abs(a.axes[0].dot(apart)) < reach &&
         std::abs(a.axes[1].dot(apart)) < 0.7 * (a.size.y + b.size.y);
}

/// A group for each shell, but one for all the panes of a window. None has a share yet.
std::vector<ShellGroup> single_groups(std::vector<ClosedShell> shells) {
  const MadeOf kind = shells[0].made_of;
  DisjointSets together(shells.size());
  if (kind == MadeOf::glass) {
    std::vector<Form> forms;
    std::vector<Box3> boxes;
    for (const ClosedShell& closed : shells)
      boxes.push_back(grown(bounds_of(closed.shell.points),
                            0.2 * forms.emplace_back(form_of(closed.shell)).size.x));
    const BoxTree tree(boxes);
    for (uint32_t a = 0; a < shells.size(); ++a) {
      tree.search(boxes[a], [&](uint32_t b) {
        if (share_a_window(forms[a], forms[b])) together.join(a, b);
      });
    }
  }
  std::vector<ShellGroup> groups;
  for (const std::vector<uint32_t>& members : together.sets()) {
    ShellGroup& group = groups.emplace_back(ShellGroup{.pattern = kind, .can_be_cut = false});
    for (const uint32_t i : members) group.shells.push_back(std::move(shells[i]));
  }
  return groups;
}

/// The largest get a share of pieces, as far as the due of their kind goes. Gives the shells of the
/// rest.
std::vector<ClosedShell> add_own_groups(std::vector<ClosedShell> shells, double claim_a_piece,
                                        size_t most, std::vector<ShellGroup>& groups) {
  const bool is_metal = shells[0].made_of == MadeOf::metal;
  double due = claim_of(shells) / claim_a_piece * (is_metal ? 3 : 1);
  std::vector<ShellGroup> singles = single_groups(std::move(shells));
  std::vector<std::pair<double, size_t>> order;
  for (const ShellGroup& group : singles)
    order.emplace_back(claim_of(group.shells) / claim_a_piece, order.size());
  std::ranges::sort(order, std::greater());
  std::vector<ClosedShell> rest;
  for (const auto& [own_due, i] : order) {
    ShellGroup& group = singles[i];
    const double needed =
        static_cast<double>(group.shells.size()) * (is_metal ? least_due_of_metal : least_due);
    if (total_share(groups) + group.shells.size() <= most && due >= 0.3 && own_due >= needed) {
      group.share = group.shells.size();
      group.can_be_cut = !is_metal;
      due -= std::max(own_due, static_cast<double>(group.share));
      groups.push_back(std::move(group));
    } else {
      std::ranges::move(group.shells, std::back_inserter(rest));
    }
  }
  return rest;
}

/// Gives each further piece to the group that has the most claim for each of its own
/// (Sainte-Laguë).
void deal_out(std::span<ShellGroup> groups, size_t count) {
  std::vector<double> claims;
  std::priority_queue<std::pair<double, size_t>> next;
  const auto wait = [&](size_t i) {
    next.emplace(claims[i] / (static_cast<double>(groups[i].share) + 0.5), i);
  };
  for (size_t i = 0; i < groups.size(); ++i) {
    claims.push_back(claim_of(groups[i].shells));
    // A fork that is left among the boards would break into stubs, so its pieces go to straight
    // ones.
    if (groups[i].pattern == MadeOf::wood && is_forked(groups[i].shells[0].shell))
      claims.back() /= 4;
    if (groups[i].can_be_cut) wait(i);
  }
  for (size_t dealt = total_share(groups); dealt < count && !next.empty(); ++dealt) {
    const size_t i = next.top().second;
    next.pop();
    ++groups[i].share;
    wait(i);
  }
}

/// Each is a group that rides on a neighbour. It is a piece of its own while there are fewer groups
/// than `loose_until`, or none.
void add_riders(std::vector<ClosedShell> riders, size_t loose_until,
                std::vector<ShellGroup>& groups) {
  for (ClosedShell& closed : riders) {
    const MadeOf kind = closed.made_of;
    groups.push_back({kind,
                      {std::move(closed)},
                      groups.size() < loose_until || groups.empty() ? 1U : 0U,
                      groups.empty() && kind != MadeOf::metal});
  }
}

}  // namespace

std::vector<ShellGroup> groups_of(std::vector<ClosedShell> shells, size_t count,
                                  bool may_tear_metal, double speck) {
  const double claim_a_piece = claim_of(shells) / static_cast<double>(count);
  std::map<MadeOf, std::vector<ClosedShell>> by_kind;
  for (ClosedShell& closed : with_wood_as_boards(std::move(shells), claim_a_piece, speck))
    by_kind[closed.made_of].push_back(std::move(closed));
  const bool is_all_metal = by_kind.size() == 1 && by_kind.contains(MadeOf::metal);

  std::vector<ShellGroup> groups;
  for (const MadeOf kind : {MadeOf::stone, MadeOf::brick, MadeOf::foliage}) {
    if (by_kind.contains(kind)) groups.push_back({kind, std::move(by_kind[kind]), 1});
  }
  const auto walls =
      std::ranges::max_element(groups, {},
                               [](const ShellGroup& group) {
                                 return is_walling(group.pattern) ? claim_of(group.shells) : 0;
                               }) -
      groups.begin();
  // A few nails' worth of stone does not get to cut a wooden house.
  const bool has_walls =
      !groups.empty() && is_walling(groups[walls].pattern) &&
      claim_of(groups[walls].shells) > 0.1 * claim_a_piece * static_cast<double>(count);

  std::vector<ClosedShell> riders;
  for (const MadeOf kind : {MadeOf::metal, MadeOf::glass, MadeOf::wood}) {
    if (!by_kind.contains(kind)) continue;
    const size_t most = kind == MadeOf::metal && !is_all_metal ? groups.size() + count / 2 : count;
    for (ClosedShell& closed :
         add_own_groups(std::move(by_kind[kind]), claim_a_piece, most, groups))
      (has_walls && kind != MadeOf::metal ? groups[walls].shells : riders)
          .push_back(std::move(closed));
  }
  add_riders(std::move(riders), is_all_metal ? count : 0, groups);
  for (ShellGroup& group : groups)
    group.can_be_cut = group.can_be_cut || (is_all_metal && may_tear_metal);
  deal_out(groups, count);
  return groups;
}

}  // namespace vatbake::sim
