// `vatbake preview`: a picture of a bake, made from its files.
#pragma once

#include "bake/preview/contact_sheet.h"
#include "sim/settings/setting.h"

namespace vatbake::bake {

struct PreviewJob {
  std::vector<io::Path> bakes;
  io::Path output;
  std::optional<Coloring> coloring;
  std::optional<Camera> camera;
  bool hides_overlays = false;
  SheetSettings sheet;
  std::vector<std::string> clips;
  size_t lod = 0;
};

[[nodiscard]] Settings preview_settings(PreviewJob& job);

void run_preview(const PreviewJob& job);

}  // namespace vatbake::bake
