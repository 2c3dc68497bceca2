#include "sim/core/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace vatbake {
namespace {

constexpr size_t names_shown = 3;

}  // namespace

bool matches(std::string_view pattern, std::string_view name) {
  size_t p = 0;
  size_t n = 0;
  size_t star = std::string_view::npos;  // the last star seen, and where its run ends
  size_t run_end = 0;
  while (n < name.size()) {
    if (p < pattern.size() && pattern[p] == '*') {
      star = p++;
      run_end = n;
    } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == name[n])) {
      ++p;
      ++n;
    } else if (star != std::string_view::npos) {
      p = star + 1;
      n = ++run_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

bool matches_any(std::span<const std::string> patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const auto& pattern) { return matches(pattern, name); });
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  const std::string from = lower_case(a);
  const std::string to = lower_case(b);
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  std::vector<size_t> two_above = row;
  for (size_t i = 1; i <= from.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      const size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::string did_you_mean(std::string_view name, std::span<const std::string> known) {
  std::vector<std::pair<size_t, std::string>> ranked;
  for (const std::string& other : known) {
    // Rigs wrap their names in prefixes and numbers, so a name that holds the word is as good as a
    // typo.
    const bool holds_it =
        name.size() > 2 && lower_case(other).find(lower_case(name)) != std::string::npos;
    ranked.emplace_back(std::min(edit_distance(name, other), holds_it ? 2 : std::string::npos),
                        other);
  }
  std::ranges::sort(ranked);
  ranked.erase(std::unique(ranked.begin(), ranked.end()), ranked.end());
  std::vector<std::string> nearest;
  for (size_t i = 0; i < std::min(ranked.size(), names_shown); ++i) {
    nearest.push_back(ranked[i].second);
  }
  return nearest.empty() ? "" : fmt::format(" Did you mean {}?", some_of(nearest));
}

void check_patterns(std::string_view key, std::span<const std::string> patterns,
                    std::span<const std::string> names, Notes& notes) {
  for (const std::string& pattern : patterns) {
    if (std::ranges::any_of(names, [&](const std::string& name) { return matches(pattern, name); }))
      continue;
    notes.warn("unmatched_pattern", fmt::format("{}: \"{}\" matches nothing.{}", key, pattern,
                                                did_you_mean(pattern, names)));
  }
}

std::string some_of(std::span<const std::string> names) {
  std::string text;
  for (size_t i = 0; i < std::min(names.size(), names_shown); ++i) {
    text += fmt::format("{}\"{}\"", i == 0 ? "" : ", ", names[i]);
  }
  if (names.size() > names_shown) text += fmt::format(" and {} more", names.size() - names_shown);
  return text;
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace vatbake
