#include "bake/verify/skeletal.h"

#include "bake/verify/cloth.h"
#include "bake/verify/load.h"
#include "io/model/reader.h"
#include "sim/core/error.h"
#include "sim/core/names.h"
#include "sim/pose/transfer.h"

namespace vatbake::bake {
namespace {

constexpr double widest_seam = 0.1 * degree;
constexpr double widest_key_turn = 120 * degree;  // between two keys
constexpr double most_stretch = 1e-3;
constexpr double most_limit_error = 0.5 * degree;

const Clip* clip_named(std::span<const Clip> clips, const std::string& name) {
  const auto clip = std::ranges::find(clips, name, &Clip::name);
  return clip == clips.end() ? nullptr : &*clip;
}

Pose pose_at(const Model& model, const Clip* clip, double time) {
  Pose pose = rest_pose(model);
  if (clip != nullptr) sample(*clip, time, pose);
  return pose;
}

std::string clip_problem(const LoadedSkeletal& loaded) {
  for (const ClipRecord& stated : loaded.record.clips) {
    const Clip* clip = clip_named(loaded.model.clips, stated.name);
    if (clip == nullptr) return fmt::format("\"{}\" is missing", stated.name);
    if (std::abs(duration_of(*clip) - stated.duration) > 1 / stated.fps)
      return fmt::format("\"{}\" lasts {:.3g} s, and not {:.3g} s", stated.name, duration_of(*clip),
                         stated.duration);
  }
  return {};
}

/// A seam that the incoming animation has is not the bake's fault.
Check check_seams(const LoadedSkeletal& loaded) {
  double added = 0;
  double worst = 0;
  std::string where;
  for (const ClipRecord& stated : loaded.record.clips) {
    if (!stated.loops) continue;
    const auto seams_of = [&](std::span<const Clip> clips) {
      const Pose first = pose_at(loaded.model, clip_named(clips, stated.name), 0);
      const Pose last = pose_at(loaded.model, clip_named(clips, stated.name), stated.duration);
      std::vector<double> seams;
      for (size_t i = 0; i < first.size(); ++i)
        seams.push_back(angle_between(first[i].turn, last[i].turn));
      return seams;
    };
    const std::vector<double> seams = seams_of(loaded.model.clips);
    const std::vector<double> incoming = seams_of(loaded.before);
    for (size_t i = 0; i < seams.size(); ++i) {
      if (seams[i] > worst)
        where = fmt::format(" at {} in {}", loaded.model.nodes[i].name, stated.name);
      worst = std::max(worst, seams[i]);
      added = std::max(added, seams[i] - incoming[i]);
    }
  }
  const std::string figure = fmt::format("the widest is {:.2g}°{}", worst / degree, where);
  if (added > widest_seam) return {"seams", Status::fault, figure};
  return warned("seams", worst > widest_seam ? figure + ", as the incoming clip does not loop" : "",
                figure);
}

std::string flip_problem(const LoadedSkeletal& loaded) {
  for (const ClipRecord& stated : loaded.record.clips) {
    const Clip* clip = clip_named(loaded.model.clips, stated.name);
    Pose before = pose_at(loaded.model, clip, 0);
    Pose now = before;
    for (const double time : frame_times(duration_of(*clip), stated.fps)) {
      sample(*clip, time, now);
      for (size_t i = 0; i < now.size(); ++i) {
        if (angle_between(before[i].turn, now[i].turn) > widest_key_turn)
          return fmt::format("{} flips at {:.2f} s of {}; raise --fps, or limit it",
                             loaded.model.nodes[i].name, time, stated.name);
      }
      before = now;
    }
  }
  return {};
}

Check check_solver(const SkeletalRecord& record) {
  sim::SolveReport worst;
  for (const ClipRecord& clip : record.clips) {
    for (const NodeRecord& node : clip.nodes) worst.include(node.report);
  }
  const std::string figures = fmt::format(
      "it recorded a stretch of {:.2g}%, limits passed by {:.2g}° and colliders entered by {:.2g} "
      "mm",
      100 * worst.stretch, worst.limit_error / degree, 1000 * worst.penetration);
  return warned("solver",
                worst.stretch > most_stretch || worst.limit_error > most_limit_error ? figures : "",
                figures);
}

/// The deepest penetration, if it is a failed solve.
std::string penetration_problem(const SkeletalRecord& record) {
  std::string problem;
  double deepest = 0;
  for (const ClipRecord& clip : record.clips) {
    for (const auto& [name, report] : clip.nodes) {
      if (!clip.deep || report.penetration <= std::max(*clip.deep, deepest)) continue;
      deepest = report.penetration;
      problem = penetration_text(clip, report);
    }
  }
  return problem;
}

/// A solver that ran out of substeps has failed if it also broke a joint or a limit.
Check check_substeps(const SkeletalRecord& record) {
  Check check{"substeps", Status::ok, "the solver had all that it wanted"};
  for (const ClipRecord& clip : record.clips) {
    for (const auto& [name, report] : clip.nodes) {
      const bool has_failed =
          clip.deep && (report.stretch > most_stretch || report.limit_error > most_limit_error);
      const Status status = has_failed ? Status::fault : Status::warning;
      if (report.capped_ticks == 0 || status <= check.status) continue;
      check.status = status;
      check.detail = fmt::format("{} wanted more than solver.max_substeps, {}",
                                 counted(report.capped_ticks, "step"), cap_text(clip, report));
    }
  }
  return check;
}

void read_files(LoadedSkeletal& loaded, const io::Path& folder, const FileReader& read) {
  std::vector<std::string> changed;
  for (const auto& [role, name] : loaded.record.files) {
    if (io::hash_of(read(loaded.files.emplace_back(folder / name))) != loaded.record.hashes[role])
      changed.push_back(name);
  }
  loaded.verdict.checks.push_back(hash_check(changed, loaded.record.files.size()));
  Notes unused;
  const auto model_of_role = [&](const char* role) {
    const io::Path path = folder / loaded.record.files.at(role);
    return io::decode_model(read(path), path, {}, unused).model;
  };
  loaded.model = model_of_role("model");
  const Model before = model_of_role("before");
  if (node_names(before) == node_names(loaded.model)) {
    loaded.before = before.clips;
  } else if (!before.clips.empty()) {
    loaded.before = sim::transferred(before, loaded.model, unused);
  }
}

}  // namespace

LoadedSkeletal load_skeletal(const io::Path& manifest_path, const FileReader& read) {
  LoadedSkeletal loaded{.record = parse_record(read(manifest_path), manifest_path),
                        .files = {manifest_path}};
  std::vector<Check>& checks = loaded.verdict.checks;
  loaded.verdict.skeletal_clips = loaded.record.clips.size();
  try {
    read_files(loaded, manifest_path.parent_path(), read);
  } catch (const Error& error) {
    checks.push_back({"files", Status::fault, error.what()});
    return loaded;
  }
  checks.push_back(judged("clips", clip_problem(loaded), "each is there, whole, with usable keys"));
  if (checks.back().status == Status::fault) return loaded;
  checks.push_back(check_seams(loaded));
  checks.push_back(warned("turns", flip_problem(loaded), "slow enough to interpolate"));
  if (!loaded.record.cloth.empty()) {
    checks.push_back(check_cloth(loaded.record.cloth));
    return loaded;
  }
  checks.push_back(check_solver(loaded.record));
  checks.push_back(
      judged("contacts", penetration_problem(loaded.record), "no bone is deep in a collider"));
  checks.push_back(check_substeps(loaded.record));
  return loaded;
}

LoadedSkeletal load_playable_skeletal(const io::Path& manifest_path) {
  LoadedSkeletal loaded = load_skeletal(manifest_path);
  std::erase_if(loaded.verdict.checks, [](const Check& check) {
    return check.name == "contacts" || check.name == "substeps" || check.name == "cloth";
  });
  require_sound(loaded.verdict, manifest_path);
  return loaded;
}

}  // namespace vatbake::bake
