#include "bake/verify/verify.h"

#include <nlohmann/json.hpp>

#include "bake/job/file_codecs.h"
#include "bake/verify/compare.h"
#include "bake/verify/load.h"
#include "cli/command.h"
#include "sim/core/limits.h"
#include "sim/core/names.h"

namespace vatbake::cli {
namespace {

using Json = nlohmann::ordered_json;

struct VerifyRequest {
  std::vector<io::Path> bakes;
  std::optional<size_t> piece;
  std::optional<double> frame;
  std::optional<io::Path> against;
  double tolerance = 1e-4;  // m
};

const char* name_of(bake::Status status) {
  return std::array{"ok", "warning", "fault"}[static_cast<size_t>(status)];
}

void report(const io::Path& path, const bake::Verdict& verdict, Run& run) {
  const bake::Layout& layout = verdict.manifest.layout;
  const bool passed = verdict.first_fault() == nullptr;
  Json json{{"manifest", path.string()}, {"ok", passed}};
  if (verdict.skeletal_clips > 0) {
    json["clips"] = verdict.skeletal_clips;
    run.text +=
        fmt::format("{}: {}\n", path.string(), counted(verdict.skeletal_clips, "baked clip"));
  } else {
    json.update({{"pieces", layout.pieces}, {"frames", layout.frames}});
    run.text += fmt::format("{}: {}, {}\n", path.string(), bake::counted_columns(verdict.manifest),
                            counted(layout.frames, "frame"));
  }
  if (verdict.distance) json["distance_m"] = *verdict.distance;
  if (verdict.half_error) json["half_error_m"] = *verdict.half_error;
  if (verdict.manifest.error) json["error_m"] = *verdict.manifest.error;
  for (const bake::Check& check : verdict.checks) {
    json["checks"].push_back(
        {{"name", check.name}, {"status", name_of(check.status)}, {"detail", check.detail}});
    run.text += fmt::format("  {:<9} {:<8} {}\n", check.name, name_of(check.status), check.detail);
  }
  run.text += passed ? "Passed.\n" : "FAILED.\n";
  run.json["bakes"].push_back(json);
  run.passed = run.passed && passed;
}

void report_transform(const VerifyRequest& request, Run& run) {
  if (!request.piece || !request.frame || request.bakes.size() > 1)
    throw Error(Fault::usage, "--piece and --frame go together, with one bake.");
  const bake::Bake bake = bake::load_sound_bake(request.bakes[0]).bake.value();
  const bake::Layout& layout = bake.manifest.layout;
  const size_t piece = *request.piece;
  if (piece >= layout.pieces || *request.frame > static_cast<double>(layout.frames - 1)) {
    throw Error(Fault::usage, "{}: has pieces 0 to {} and frames 0 to {}.",
                request.bakes[0].string(), layout.pieces - 1, layout.frames - 1);
  }
  const auto [offset, scale, q] = bake::play(bake, piece, *request.frame);
  const Vec3 pivot = bake::pivot_of(bake, piece);
  const std::string name =
      bake.manifest.piece_names.empty() ? "" : bake.manifest.piece_names[piece];
  run.json["transform"] = {{"piece", piece},
                           {"name", name},
                           {"frame", *request.frame},
                           {"pivot", bake::json_of(pivot)},
                           {"offset", bake::json_of(offset)},
                           {"scale", scale},
                           {"rotation", {q.v.x, q.v.y, q.v.z, q.r}}};
  run.text = fmt::format(
      "piece {} \"{}\" in frame {}\n  pivot     {} {} {}\n  offset    {} {} {}\n  scale     {}\n  "
      "rotation  {} {} {} {} (xyzw)\n",
      piece, name, *request.frame, pivot.x, pivot.y, pivot.z, offset.x, offset.y, offset.z, scale,
      q.v.x, q.v.y, q.v.z, q.r);
  run.text_is_product = true;
}

bake::Verdict verdict_on(const io::Path& path, const VerifyRequest& request) {
  bake::Verdict verdict = bake::verify(path);
  if (request.against && verdict.first_fault() == nullptr) {
    const auto [check, distance] =
        bake::compare_bakes(path, bake::counterpart_of(path, *request.against), request.tolerance);
    verdict.checks.push_back(check);
    verdict.distance = distance;
  }
  return verdict;
}

void verify(const VerifyRequest& request, Run& run) {
  if (request.bakes.empty())
    throw Error(Fault::usage, "No bake given. Name its folder or manifest.");
  for (const io::Path& target : request.bakes) {
    for (const io::Path& path : bake::find_manifests(target))
      report(path, verdict_on(path, request), run);
  }
  if (run.passed && (request.piece || request.frame)) report_transform(request, run);
}

}  // namespace

Command verify_command() {
  using namespace codec;
  auto request = std::make_shared<VerifyRequest>();
  return {"verify",
          "Check bakes from their files alone",
          {{"bakes", "BAKE", request->bakes, list_of(path()),
            "The bakes to check: folders, manifests, or models that `vatbake bones` wrote."},
           {"piece", "--piece", request->piece, or_unset(whole<size_t>(0, piece_limit.most)),
            "With --frame, prints the transform of the piece with this index, in place of the "
            "table of checks."},
           {"frame", "--frame", request->frame, or_unset(number(0, frame_limit.most)),
            "With --piece, the frame whose transform is printed, counted from 0. It may have a "
            "fraction."},
           {"against", "--against", request->against, or_unset(path()),
            "Another bake to compare with. The check fails unless the two play the same motion."},
           {"tolerance", "--tolerance", request->tolerance, number(0, far, metres),
            "With --against, how far apart a vertex may be in the two bakes."}},
          [request](Run& run) { verify(*request, run); }};
}

}  // namespace vatbake::cli
