// Columns of numbers from a table, as spreadsheets and loggers save one.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vatbake::io {

/// One row of numbers for each line below the header, which is the first line to name the columns.
/// Takes commas, semicolons or tabs, decimal commas, UTF-16, and titles and blank lines.
[[nodiscard]] std::vector<std::vector<double>> read_columns(std::string_view bytes,
                                                            std::span<const std::string> names);

}  // namespace vatbake::io
