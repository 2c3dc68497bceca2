#include "bake/preview/preview.h"

#include "bake/job/clip_choice.h"
#include "bake/job/file_codecs.h"
#include "bake/preview/page.h"
#include "bake/preview/skeletal.h"
#include "bake/verify/load.h"
#include "sim/core/limits.h"

namespace vatbake::bake {

namespace {

constexpr size_t most_tiles = 144;

/// Adds the files that it reads to `files`.
Show load_show(const io::Path& manifest, const PreviewJob& job, std::vector<io::Path>& files) {
  if (is_skeletal(manifest)) {
    LoadedSkeletal loaded = load_playable_skeletal(manifest);
    std::ranges::copy(loaded.files, std::back_inserter(files));
    return show_of(std::move(loaded), job.clips, job.camera);
  }
  LoadedBake loaded = load_sound_bake(manifest);
  std::ranges::copy(loaded.files, std::back_inserter(files));
  std::vector<Lod> lods = std::move(loaded.bake->lods);
  if (job.lod > lods.size())
    throw Error(Fault::usage, "{}: has no LOD {}. Bake it with --lods {}.", manifest.string(),
                job.lod, job.lod + 1);
  if (job.lod > 0) loaded.bake->mesh = std::move(lods[job.lod - 1].mesh);
  Show show = show_of(std::move(*loaded.bake), loaded.files[0].stem().stem().string(), job.camera);
  std::vector<ClipRange>& ranges = show.bake.manifest.clips;
  ranges = picked_clips(std::move(ranges), job.clips);
  return show;
}

Codec<Camera> camera_codec() {
  using namespace codec;
  return converted<Camera>(
      "a bearing in degrees, and after a comma a height from 1 to 89 degrees if you want one",
      comma_list_of(number(-360, 360, degrees)),
      [](const std::vector<double>& angles) -> std::optional<Camera> {
        if (angles.size() == 1) return Camera{angles[0]};
        if (angles.size() != 2 || angles[1] < 1 * degree || angles[1] > 89 * degree)
          return std::nullopt;
        return Camera{angles[0], angles[1]};
      },
      [](const Camera& camera) {
        return std::vector{camera.bearing, camera.height};
      });
}

}  // namespace

Settings preview_settings(PreviewJob& job) {
  using namespace codec;
  return {
      {"bake", "BAKE", job.bakes, list_of(path()),
       "The bake to show: its folder, its manifest, or a model that `vatbake bones` wrote. A "
       "contact sheet can show several, with a row for each."},
      {"output", "-o,--output", job.output, path(),
       "The file to write: an .html page that plays the bake, or a .png contact sheet of twelve "
       "frames."},
      {"color", "--color", job.coloring, or_auto(choice<Coloring>({"material", "piece"})),
       "Whether to show the model's materials, or give each piece its own colour. By default the "
       "materials, unless the model has only one colour."},
      {"width", "--width", job.sheet.width, whole<int>(256, 8192),
       "The width of a contact sheet, in pixels."},
      {"frames", "--frame", job.sheet.frames, comma_list_of(whole<size_t>(0, frame_limit.most)),
       "The frames on a contact sheet; by default twelve that are spread over the action."},
      {"camera", "--camera", job.camera, or_auto(camera_codec()),
       "Where the camera is. A bearing of 0 is on the +x side, and 90 is on the +z side. By "
       "default the side that shows most of what moves."},
      {"no_overlays", "--no-overlays", job.hides_overlays, boolean(),
       "Leaves out all lines that are drawn over the bake, such as blasts, colliders and limits."},
      {"lod", "--lod", job.lod, whole<size_t>(0, most_lods - 1),
       "Which of a bake's LODs to show. 0 is the main mesh."},
      {"clips", "--clip", job.clips, patterns(),
       "The clips to show; by default all. A contact sheet shows only the first of them."},
  };
}

void run_preview(const PreviewJob& job) {
  if (job.bakes.empty()) throw Error(Fault::usage, "No bake given. Name its folder or manifest.");
  const bool is_page = io::extension_of(job.output) == ".html";
  if (!is_page && io::extension_of(job.output) != ".png")
    throw Error(Fault::usage, "Add -o with a file name that ends in .html or .png.");
  if (is_page && job.bakes.size() > 1)
    throw Error(Fault::usage, "A page plays one bake. To compare several, write a .png.");
  if (const size_t tiles =
          job.bakes.size() * (job.sheet.frames.empty() ? 6 : job.sheet.frames.size());
      tiles > most_tiles)
    throw Error(Fault::usage,
                "A sheet holds {} pictures, and this would be {}. Give fewer bakes or frames.",
                most_tiles, tiles);
  std::vector<io::Path> inputs;
  std::vector<Show> shows;
  for (const io::Path& bake : job.bakes) {
    Show& show = shows.emplace_back(load_show(only_manifest(bake), job, inputs));
    show.coloring = job.coloring.value_or(show.coloring);
    if (job.bakes.size() > 1) show.title = bake.string();
    for (Overlay& overlay : show.overlays) overlay.shown = overlay.shown && !job.hides_overlays;
  }
  const std::array files{io::OutputFile{
      job.output, is_page ? preview_page(shows[0])
                          : io::encode_png(contact_sheet(std::move(shows), job.sheet))}};
  io::write_files(files, inputs);
}

}  // namespace vatbake::bake
