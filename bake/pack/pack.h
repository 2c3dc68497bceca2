// `vatbake pack`: animation made elsewhere, as textures.
#pragma once

#include "bake/export/write.h"
#include "bake/pack/sample.h"

namespace vatbake::bake {

[[nodiscard]] BakeReport run_pack(PackJob job, Context& context);

/// The same as a step of `bones`, for a model in memory. The job's input only gives it its name.
[[nodiscard]] BakeReport pack_model(PackJob job, Staged<io::ModelFile> file, Context& context);

[[nodiscard]] SampleLimits limits_of(const PackJob& job);

/// The stages after sampling, for a command that samples a motion of its own. `name` is the bake's
/// unless the job gives one, and `settings` are for the manifest.
[[nodiscard]] BakeReport write_sampled(const PackJob& job, const std::string& name,
                                       Staged<Sampled> sampled,
                                       const nlohmann::ordered_json& settings, Context& context);

}  // namespace vatbake::bake
