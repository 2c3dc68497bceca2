#include "bake/batch/any_job.h"

namespace vatbake::bake {

std::vector<std::string> job_kinds() {
  return {"collapse", "fracture", "pack", "bones", "cloth"};
}

Settings choose_kind(const JobFile& file, AnyJob& job) {
  const Codec<size_t> kinds = codec::one_of(job_kinds());
  if (!file.kind)
    throw Error(Fault::usage, "{}: has no kind. Set it to {}.", file.files.back().string(),
                kinds.allowed);
  size_t kind = 0;
  apply({{"kind", kind, kinds, ""}}, "kind", *file.kind);
  if (kind == 0) return settings_of(job.emplace<CollapseJob>());
  if (kind == 1) return settings_of(job.emplace<FractureJob>());
  if (kind == 2) return settings_of(job.emplace<PackJob>());
  if (kind == 3) return settings_of(job.emplace<BonesJob>());
  return settings_of(job.emplace<ClothJob>());
}

Job& common_part(AnyJob& job) {
  return std::visit([](Job& common) -> Job& { return common; }, job);
}

}  // namespace vatbake::bake
