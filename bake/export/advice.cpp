#include "bake/export/advice.h"

#include <fmt/format.h>

#include <functional>

#include "bake/export/native.h"
#include "bake/format/costs.h"
#include "bake/format/digits.h"
#include "sim/core/limits.h"

namespace vatbake::bake {
namespace {

/// A bake as it would be with other flags, as far as its size goes.
struct Trial {
  Bake bake;
  OutputSettings output;
};

struct Saving {
  std::string flag;
  std::function<void(Trial&)> apply;
};

using Measure = std::function<double(const Trial&)>;

bool fits_in_bytes(const Bake& bake) {
  return std::ranges::all_of(texture_roles, [&](const TextureRole& role) {
    const Texel size = stored_size(role, bake.manifest.layout, Precision::byte);
    return (bake.*role.texture).texels.empty() || std::max(size.x, size.y) <= texel_limit.most;
  });
}

/// A later one overrules an earlier one of the same flag.
std::vector<Saving> savings_for(const Bake& bake, const OutputSettings& output) {
  std::vector<Saving> savings;
  const Precision precision = bake.manifest.precision.value();
  if (precision == Precision::full)
    savings.push_back({"--precision half",
                       [](Trial& trial) { trial.bake.manifest.precision = Precision::half; }});
  if (output.format != Format::vatbake) return savings;
  if (precision != Precision::byte && fits_in_bytes(bake))
    savings.push_back({"--precision byte",
                       [](Trial& trial) { trial.bake.manifest.precision = Precision::byte; }});
  if (!output.compresses)
    savings.push_back({"--compress", [](Trial& trial) { trial.output.compresses = true; }});
  if (!output.reduce.culls_hidden && bake.manifest.mode == Mode::rigid) {
    Notes unheard;
    savings.push_back({"--cull-hidden",
                       [mesh = reduced(bake, {.culls_hidden = true}, unheard).mesh](Trial& trial) {
                         trial.bake.mesh = mesh;
                       }});
  }
  if (!bake.lods.empty())
    savings.push_back({"--lods 1", [](Trial& trial) { trial.bake.lods.clear(); }});
  return savings;
}

std::string outcome_text(const std::string& flags, double size, double limit) {
  return fmt::format("{} gives {:.0f}, which is {:.0f} {}", flags, size, std::abs(size - limit),
                     size > limit ? "over" : "under");
}

std::string advice_on(const char* name, double limit, const Trial& now,
                      std::span<const Saving> savings, const Measure& measure) {
  const double cost = measure(now);
  std::vector<std::pair<double, const Saving*>> useful;
  std::vector<std::string> outcomes;
  for (const Saving& saving : savings) {
    Trial trial = now;
    saving.apply(trial);
    const double size = measure(trial);
    if (size >= cost) continue;
    outcomes.push_back(outcome_text(saving.flag, size, limit));
    const auto flag_of = [](const Saving* of) { return of->flag.substr(0, of->flag.find(' ')); };
    std::erase_if(useful,
                  [&](const auto& other) { return flag_of(other.second) == flag_of(&saving); });
    useful.emplace_back(size, &saving);
  }
  if (useful.empty()) return fmt::format(" For {}, use fewer frames or pieces.", name);
  // If none is enough alone, the best are added up until they are.
  std::ranges::stable_sort(useful, {}, [](const auto& each) { return each.first; });
  if (useful.size() > 1 && useful[0].first > limit) {
    Trial trial = now;
    std::vector<std::string> flags;
    double size = cost;
    for (size_t i = 0; i < useful.size() && size > limit; ++i) {
      useful[i].second->apply(trial);
      flags.push_back(useful[i].second->flag);
      size = measure(trial);
    }
    outcomes.push_back(outcome_text(fmt::format("{}", fmt::join(flags, " ")), size, limit));
  }
  return fmt::format(" For {}: {}.", name, fmt::join(outcomes, "; "));
}

}  // namespace

std::string size_advice(const Bake& bake, const nlohmann::ordered_json& settings,
                        const Destination& destination, const Budget& costs) {
  const Budget& limits = destination.settings.budget;
  const bool is_texture_over = limits.texture_bytes && costs.texture_bytes > limits.texture_bytes;
  const bool is_file_over = limits.file_bytes && costs.file_bytes > limits.file_bytes &&
                            destination.settings.format == Format::vatbake;
  if (!is_texture_over && !is_file_over) return {};
  const Trial now{bake, destination.settings};
  const std::vector<Saving> savings = savings_for(bake, destination.settings);
  std::string advice;
  if (is_texture_over)
    advice += advice_on("texture_bytes", *limits.texture_bytes, now, savings,
                        [](const Trial& trial) { return texture_bytes(trial.bake); });
  if (is_file_over) {
    advice += advice_on("file_bytes", *limits.file_bytes, now, savings, [&](const Trial& trial) {
      const Destination there{destination.folder, destination.name, trial.output};
      return file_bytes(native_files(trial.bake, settings, there), there);
    });
  }
  return advice;
}

}  // namespace vatbake::bake
