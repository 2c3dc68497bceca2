#include "io/files/csv.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <set>

#include "io/files/text.h"
#include "sim/core/assert.h"
#include "sim/core/error.h"
#include "sim/core/names.h"

namespace vatbake::io {
namespace {

using Cells = std::vector<std::string>;

std::string trimmed(std::string text) {
  for (size_t at = text.find("\xC2\xA0"); at != std::string::npos; at = text.find("\xC2\xA0"))
    text.replace(at, 2, " ");
  text.erase(text.find_last_not_of(" \t") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

/// Without the empty cells at the end of each row.
std::vector<Cells> rows_of(std::string_view text, char separator) {
  std::vector<Cells> rows{{""}};
  bool is_quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      is_quoted = !is_quoted;
    } else if (!is_quoted && text[i] == separator) {
      rows.back().emplace_back();
    } else if (is_quoted || (text[i] != '\n' && text[i] != '\r')) {
      rows.back().back() += text[i];
    } else if (text.substr(i, 2) != "\r\n") {
      rows.push_back({""});
    }
  }
  for (Cells& row : rows) {
    std::ranges::transform(row, row.begin(), trimmed);
    while (!row.empty() && row.back().empty()) row.pop_back();
  }
  return rows;
}

size_t column_of(const Cells& row, const std::string& name) {
  return static_cast<size_t>(std::ranges::find(row, lower_case(name), lower_case) - row.begin());
}

struct Table {
  std::vector<Cells> rows;
  size_t header = 0;
};

Table find_table(std::string_view text, std::span<const std::string> names) {
  Cells best;
  std::ptrdiff_t most = -1;
  for (const char separator : {',', ';', '\t', '|'}) {
    std::vector<Cells> rows = rows_of(text, separator);
    for (size_t i = 0; i < rows.size(); ++i) {
      const auto found = std::ranges::count_if(names, [&](const std::string& name) {
        return column_of(rows[i], name) < rows[i].size();
      });
      if (found == std::ssize(names)) return {std::move(rows), i};
      if (found > most && rows[i].size() > 1) best = rows[i];
      if (rows[i].size() > 1) most = std::max(most, found);
    }
  }
  const std::string& missing = *std::ranges::find_if(
      names, [&](const std::string& name) { return column_of(best, name) == best.size(); });
  throw Error(Fault::input, "has no column \"{}\". Save it as CSV with a row of names.{}", missing,
              did_you_mean(missing, best));
}

std::optional<double> number_in(std::string cell) {
  if (cell.starts_with("\xE2\x88\x92")) cell.replace(0, 3, "-");  // a typeset minus
  std::ranges::replace(cell, ',', '.');
  double number = 0;
  const auto [end, failure] = std::from_chars(cell.data() + (cell.starts_with('+') ? 1 : 0),
                                              cell.data() + cell.size(), number);
  return failure == std::errc() && end == cell.data() + cell.size() && std::abs(number) < 1e12
             ? std::optional(number)
             : std::nullopt;
}

}  // namespace

std::vector<std::vector<double>> read_columns(std::string_view bytes,
                                              std::span<const std::string> names) {
  VATBAKE_ASSERT(!names.empty());
  const auto [rows, header] = find_table(as_utf8(bytes), names);
  std::vector<std::vector<double>> numbers;
  std::set<char> marks;
  for (size_t line = header + 1; line < rows.size(); ++line) {
    const Cells& row = rows[line];
    // A comment has a space after its mark, and a spreadsheet's #N/A has none.
    if (row.empty() || row == rows[header] || row[0] == "#" || row[0].starts_with("# ")) continue;
    if (row.size() > rows[header].size()) {
      throw Error(Fault::input,
                  "line {} has {} cells under {} names. If its numbers have decimal commas, save "
                  "it with semicolons.",
                  line + 1, row.size(), rows[header].size());
    }
    std::vector<double>& values = numbers.emplace_back();
    for (const std::string& name : names) {
      const size_t column = column_of(rows[header], name);
      const std::string cell = column < row.size() ? row[column] : "";
      const std::optional<double> number = number_in(cell);
      if (!number)
        throw Error(
            Fault::input,
            R"(line {}: {} is "{}", which is not a plain number. Fill it in, or delete the row.)",
            line + 1, name, cell);
      if (const size_t mark = cell.find_first_of(".,"); mark != std::string::npos)
        marks.insert(cell[mark]);
      if (marks.size() > 1)
        throw Error(Fault::input,
                    "line {}: its numbers have both points and commas. Save it with no thousands "
                    "separator.",
                    line + 1);
      values.push_back(*number);
    }
  }
  if (numbers.empty())
    throw Error(Fault::input, "has no numbers below its row of names. Record it again.");
  return numbers;
}

}  // namespace vatbake::io
