#include "bake/preview/preview.h"

#include "bake/job/clip_choice.h"
#include "bake/job/file_codecs.h"
#include "bake/preview/page.h"
#include "bake/preview/skeletal.h"
#include "bake/verify/load.h"

namespace vatbake::bake {

namespace {

Show load_show(const io::Path& manifest, std::span<const std::string> clips,
               std::vector<io::Path>& files) {
  if (is_skeletal(manifest)) {
    LoadedSkeletal loaded = load_skeletal(manifest);
    require_sound(loaded.verdict, manifest);
    files = loaded.files;
    return show_of(std::move(loaded), clips);
  }
  LoadedBake loaded = load_sound_bake(manifest);
  files = loaded.files;
  std::vector<ClipRange>& ranges = loaded.bake->manifest.clips;
  ranges = picked_clips(std::move(ranges), clips);
  return show_of(std::move(*loaded.bake), files[0].stem().stem().string());
}

}  // namespace

Settings preview_settings(PreviewJob& job) {
  using namespace codec;
  return {
      {"bake", "BAKE", job.bake, path(),
       "The bake to show: its folder, its manifest, or a model that `vatbake bones` wrote."},
      {"output", "-o,--output", job.output, path(),
       "The file to write: an .html page that plays the bake, or a .png contact sheet of twelve "
       "frames."},
      {"color", "--color", job.coloring, or_auto(choice<Coloring>({"material", "piece"})),
       "Whether to show the model's materials, or give each piece its own colour. By default the "
       "materials, unless the model has only one colour."},
      {"width", "--width", job.width, whole<int>(256, 8192),
       "The width of a contact sheet, in pixels."},
      {"clips", "--clip", job.clips, patterns(),
       "The clips to show; by default all. A contact sheet shows only the first of them."},
  };
}

void run_preview(const PreviewJob& job) {
  if (job.bake.empty()) throw Error(Fault::usage, "No bake given. Name its folder or manifest.");
  const bool is_page = io::extension_of(job.output) == ".html";
  if (!is_page && io::extension_of(job.output) != ".png")
    throw Error(Fault::usage, "Add -o with a file name that ends in .html or .png.");
  std::vector<io::Path> inputs;
  Show show = load_show(only_manifest(job.bake), job.clips, inputs);
  show.coloring = job.coloring.value_or(show.coloring);
  const std::array files{io::OutputFile{
      job.output,
      is_page ? preview_page(show) : io::encode_png(contact_sheet(std::move(show), job.width))}};
  io::write_files(files, inputs);
}

}  // namespace vatbake::bake
