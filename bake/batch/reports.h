// A batch's results, for people, scripts, CI servers and build tools.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "bake/batch/batch.h"

namespace vatbake::bake {

[[nodiscard]] std::string summary_table(const BatchResult& result);
[[nodiscard]] nlohmann::ordered_json json_of(const BatchResult& result);
[[nodiscard]] nlohmann::ordered_json json_of(std::span<const Note> notes);

/// Fails if a report that the batch asks for cannot be written, or would replace another's file.
void check_reports(const Batch& batch, const Plan& plan);
void write_reports(const Batch& batch, const BatchResult& result);

}  // namespace vatbake::bake
