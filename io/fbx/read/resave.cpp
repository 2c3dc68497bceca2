#include "io/fbx/read/resave.h"

#include "io/fbx/read/materials.h"

namespace vatbake::io::fbx {
namespace {

/// The object that holds a texture's file. It is added if there is none.
Record& video_for(const Element& texture, Scene& scene, Document& document) {
  const std::vector<const Element*> videos = texture.children("Video");
  if (!videos.empty()) return record_of(*videos[0], scene);
  const Object video = document.add("Video", "Video", texture.name(), "Clip");
  video.record.add("Type", "Clip");
  video.record.add("Filename", std::string((*texture.record)["FileName"].text()));
  video.record.add("RelativeFilename", std::string((*texture.record)["RelativeFilename"].text()));
  document.connect(video.id, texture.id);
  return video.record;
}

}  // namespace

bool can_resave(const Scene& scene) {
  return scene.tick_rate == ticks_a_second && scene.version < 8000 &&
         scene.elements.rbegin()->first < INT64_MAX - INT32_MAX;
}

Id first_free_id(const Scene& scene) {
  return std::max<Id>(scene.elements.rbegin()->first, 1000) + 1;
}

Record& record_of(const Element& element, Scene& scene) {
  return *std::ranges::find_if(child_of(*scene.root, "Objects").children,
                               [&](const Record& each) { return &each == element.record; });
}

void embed_images(Scene& scene, const Sidecars& sidecars) {
  Document document(first_free_id(scene));
  for (const Element* texture : scene.in_order) {
    if (texture->record->name != "Texture" || !embedded_file(*texture, scene).empty()) continue;
    Bytes file = named_file(*texture, sidecars);
    if (!file.empty())
      child_of(video_for(*texture, scene, document), "Content").values = {Raw{std::move(file)}};
  }
  std::move(document).add_to(*scene.root);
}

Bytes resaved(Scene scene) {
  Record& root = *scene.root;
  // The first creator stays in the name, as it tells what some values mean.
  const Packing packing{
      .creator = scene.creator.starts_with(own_creator)
                     ? scene.creator
                     : fmt::format("{}, from a file by {}", own_creator, scene.creator),
      .version = scene.version,
      .scene_info = root["FBXHeaderExtension"]["SceneInfo"]};
  root.children.remove_if([](const Record& record) {
    return record.name == "FBXHeaderExtension" || record.name == "FileId" ||
           record.name == "CreationTime" || record.name == "Creator";
  });
  return encode_records(std::move(root), packing);
}

}  // namespace vatbake::io::fbx
