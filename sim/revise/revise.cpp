#include "sim/revise/revise.h"

#include <map>

#include "sim/collapse/events.h"
#include "sim/collapse/moments.h"
#include "sim/core/names.h"
#include "sim/revise/tries.h"

namespace vatbake::sim {
namespace {

constexpr double lead_time = 0.2;  // s; a dependent is taken over this long before it came to rest
constexpr int most_rounds = 6;     // of moving debris out of the keep-out regions

std::vector<size_t> pieces_named(std::string_view key, std::span<const std::string> patterns,
                                 std::span<const std::string> names) {
  for (const std::string& pattern : patterns) {
    if (std::ranges::none_of(names,
                             [&](const std::string& name) { return matches(pattern, name); }))
      throw Error(Fault::usage, "{} names \"{}\", and there is no such piece.{}", key, pattern,
                  did_you_mean(pattern, names));
  }
  std::vector<size_t> pieces;
  for (size_t i = 0; i < names.size(); ++i) {
    if (matches_any(patterns, names[i])) pieces.push_back(i);
  }
  return pieces;
}

class Reviser {
 public:
  Reviser(Outcome& take, const Revising& revising, const ReviseSettings& settings)
      : take_(take),
        revising_(revising),
        building_(revising.building),
        settings_(settings),
        paths_(building_, take.motion, take.backdrop.ground_level.value()),
        tries_(take, revising, settings.keep_outs, paths_) {}

  void do_as_asked(Notes& notes) {
    Changes changes;
    std::vector<std::string> unmoved;
    const auto ask = [&](size_t piece, const Edit& edit) {
      const std::optional<size_t> start = first_move(take_.motion, piece);
      if (!start && !edit.hides) return unmoved.push_back(building_.names[piece]);
      Change& change = changes[piece];
      change.hides = change.hides || edit.hides;
      change.delay += static_cast<size_t>(std::lround(edit.delay * take_.motion.fps));
      if (edit.land_at) change.land_at = edit.land_at;
      change.is_nudged = !change.hides && change.delay == 0 && !change.land_at;
      change.first_move = std::max<size_t>(start.value_or(1), 1);
      change.departure = change.hides || change.delay > 0
                             ? change.first_move
                             : paths_.departure(piece, change.first_move);
    };
    for (const size_t piece : pieces_named("redo", settings_.redo, building_.names)) ask(piece, {});
    for (const Edit& edit : settings_.edits) {
      if (edit.is_made) continue;
      for (const size_t piece : pieces_named("edit", edit.names, building_.names)) ask(piece, edit);
    }
    if (!unmoved.empty())
      notes.warn("nothing_to_redo",
                 fmt::format("Left {} alone, as nothing frees them in this take: {}.",
                             counted(unmoved.size(), "piece"), some_of(unmoved)),
                 unmoved.size());
    apply(std::move(changes));
  }

  /// A piece that is moved out may drop others in, so it goes round again.
  void clear_regions() {
    for (int round = 0; round <= most_rounds && !settings_.keep_outs.empty(); ++round) {
      Changes changes;
      for (size_t i = 0; i < building_.bodies.size(); ++i) {
        if (!tries_.trespasses(building_.bodies[i], paths_.track(i))) continue;
        Change& change = changes[i];
        change.first_move = std::max<size_t>(first_move(take_.motion, i).value(), 1);
        change.departure = paths_.departure(i, change.first_move);
        change.leaves_regions = true;
        change.hides = round == most_rounds;
        if (change.hides) given_up_.push_back(building_.names[i]);
        cleared_.try_emplace(i, building_.names[i]);
      }
      apply(std::move(changes), round < most_rounds);
    }
  }

  /// A chip stays within its piece if its own path no longer fits.
  void mend_chips(const Motion& old) {
    const size_t pieces = building_.bodies.size();
    const size_t last = old.frames - 1;
    for (size_t i = 0; i < revising_.chips.bodies.size(); ++i) {
      const size_t column = pieces + i;
      const size_t parent = revising_.chips.parents[i];
      const Body& chip = revising_.chips.bodies[i];
      const double size = diameter_of(chip);
      PiecePath track;
      for (size_t frame = 0; frame <= last; ++frame)
        track.push_back(repivoted(old.at(column, frame), old.pivots[column], chip.mass.center));
      const Vec3 end = point_at(old, column, last, chip.mass.center);
      const auto lay_on = [&](const auto& changed) {
        const size_t piece = changed.first;
        const Body& body = building_.bodies[piece];
        return end.y > take_.backdrop.ground_level.value() + size &&
               grown(bounds_of(body,
                               repivoted(old.at(piece, last), old.pivots[piece], body.mass.center)),
                     size)
                   .intersects(end);
      };
      const auto is_aboard = [&](size_t frame) {
        return (point_at(old, column, frame, chip.mass.center) -
                point_at(old, parent, frame, chip.mass.center))
                   .length() < size;
      };
      const auto changed = changed_from_.find(parent);
      if (!(changed != changed_from_.end() && is_aboard(changed->second)) &&
          std::ranges::none_of(changed_from_, lay_on) && !tries_.trespasses(chip, track))
        continue;
      for (size_t frame = 0; frame <= last; ++frame)
        take_.motion.at(column, frame) = repivoted(take_.motion.at(parent, frame),
                                                   take_.motion.pivots[parent], old.pivots[column]);
    }
  }

  void mend_events() {
    const auto is_changed = [&](const Event& event) { return changed_from_.contains(event.piece); };
    if (take_.events.empty()) return;
    std::erase_if(take_.events, is_changed);
    std::ranges::copy_if(events_seen_in(take_, building_), std::back_inserter(take_.events),
                         is_changed);
  }

  void report(Notes& notes) const {
    const auto list = [](const std::map<size_t, std::string>& names) {
      std::string text;
      for (const auto& [piece, name] : names)
        text += fmt::format("{}\"{}\"", text.empty() ? "" : ", ", name);
      return text;
    };
    if (!cleared_.empty())
      notes.info("kept_out",
                 fmt::format("Kept {} out of the regions: {}.", counted(cleared_.size(), "piece"),
                             list(cleared_)),
                 cleared_.size());
    if (!relied_.empty())
      notes.info("redone_too",
                 fmt::format("Also redid {} that had rested on changed ones: {}.",
                             counted(relied_.size(), "piece"), list(relied_)),
                 relied_.size());
    if (!given_up_.empty())
      notes.warn("hidden_instead",
                 fmt::format("Hid {} that could not be brought to rest in an allowed place: {}. "
                             "More frames or a smaller keep-out region would help.",
                             counted(given_up_.size(), "piece"), some_of(given_up_)),
                 given_up_.size());
    if (!missed_.empty())
      notes.warn(
          "missed_target",
          fmt::format(
              "{} could not be landed within its own size of land_at. Something may be in the way.",
              some_of(missed_)),
          missed_.size());
  }

 private:
  using Changes = std::map<size_t, Change>;

  void add_dependents(Changes& changes) {
    std::vector<size_t> waiting;
    for (const auto& [piece, change] : changes) waiting.push_back(piece);
    const auto lead = static_cast<size_t>(std::lround(lead_time * take_.motion.fps));
    while (!waiting.empty()) {
      const size_t piece = waiting.back();
      waiting.pop_back();
      for (const auto& [other, frame] : paths_.dependents(piece, changes[piece].departure)) {
        if (changes.contains(other)) continue;
        const size_t start = std::max<size_t>(first_move(take_.motion, other).value(), 1);
        changes[other] = {.first_move = start,
                          .departure = std::max(
                              {frame - std::min(lead, frame), start, changes[piece].departure})};
        if (!changed_from_.contains(other)) relied_.try_emplace(other, building_.names[other]);
        waiting.push_back(other);
      }
    }
  }

  void apply(Changes changes, bool with_dependents = true) {
    if (with_dependents) add_dependents(changes);
    std::vector<std::pair<double, size_t>> order;
    for (auto& [piece, change] : changes) {
      change.overlaps = tries_.overlaps_of(piece, paths_.track(piece), change.departure);
      order.emplace_back(paths_.center(piece, paths_.track(piece).back()).y, piece);
    }
    // The lowest first, as the others are to land on them.
    std::ranges::sort(order);
    for (const auto& [piece, change] : changes) paths_.withdraw(piece, change.departure);
    for (const auto& [height, piece] : order) {
      const Change& change = changes[piece];
      Attempt best = tries_.best(piece, change);
      if (best.is_stranded) given_up_.push_back(building_.names[piece]);
      if (best.has_missed) missed_.push_back(building_.names[piece]);
      take_.motion.pivots[piece] = building_.bodies[piece].mass.center;
      for (size_t frame = 0; frame < best.track.size(); ++frame)
        take_.motion.at(piece, frame) = best.track[frame];
      if (!change.hides)
        clear_debris(building_.bodies.subspan(piece, 1), piece, revising_.ending, take_);
      paths_.decide(piece, std::move(best.track));
      size_t& from = changed_from_.try_emplace(piece, change.departure).first->second;
      from = std::min(from, change.departure);
    }
  }

  Outcome& take_;
  const Revising& revising_;
  const Building& building_;
  const ReviseSettings& settings_;
  Paths paths_;
  Tries tries_;
  std::map<size_t, size_t> changed_from_;  // a frame, by piece
  std::map<size_t, std::string> relied_;
  std::map<size_t, std::string> cleared_;
  std::vector<std::string> given_up_;
  std::vector<std::string> missed_;
};

}  // namespace

Outcome revise(Outcome take, const Revising& revising, const ReviseSettings& settings,
               Notes& notes) {
  if (!settings.is_on()) return take;
  const Motion old = take.motion;
  Reviser reviser(take, revising, settings);
  reviser.do_as_asked(notes);
  reviser.clear_regions();
  reviser.mend_chips(old);
  reviser.mend_events();
  reviser.report(notes);
  return take;
}

}  // namespace vatbake::sim
