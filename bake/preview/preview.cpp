#include "bake/preview/preview.h"

#include "bake/preview/page.h"
#include "bake/settings/codecs.h"
#include "bake/verify/structure.h"

namespace vatbake::bake {

Settings preview_settings(PreviewJob& job) {
  using namespace codec;
  return {
      {"bake", "BAKE", job.bake, path(), "A bake's folder or manifest."},
      {"output", "-o,--output", job.output, path(),
       "An .html page that plays the bake, or a .png contact sheet."},
      {"color", "--color", job.sheet.coloring, or_auto(choice<Coloring>({"material", "piece"})),
       "By default by material, unless the model has only one colour."},
      {"width", "--width", job.sheet.width, whole<int>(256, 8192),
       "Of the contact sheet, in pixels."},
  };
}

void run_preview(const PreviewJob& job) {
  if (job.bake.empty()) throw Error(Fault::usage, "No bake given. Name its folder or manifest.");
  const bool is_page = io::extension_of(job.output) == ".html";
  if (!is_page && io::extension_of(job.output) != ".png")
    throw Error(Fault::usage, "Add -o with a file name that ends in .html or .png.");
  LoadedBake loaded = load_sound_bake(job.bake);
  Bake& bake = *loaded.bake;
  const std::string title = loaded.files[0].stem().stem().string();
  const std::array files{io::OutputFile{
      job.output, is_page
                      ? preview_page(bake, title, overlays_of(bake), coloring_for(bake, job.sheet))
                      : io::encode_png(contact_sheet(std::move(bake), job.sheet))}};
  io::write_files(files, loaded.files);
}

}  // namespace vatbake::bake
