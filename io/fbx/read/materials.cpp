#include "io/fbx/read/materials.h"

#include "io/import/surface.h"
#include "sim/core/names.h"

namespace vatbake::io::fbx {
namespace {

/// The physical materials of Maya and 3ds Max have names such as "3dsMax|main|metalness_map".
std::string plain_name(std::string_view property) {
  std::string name = lower_case(property.substr(property.rfind('|') + 1));
  std::erase(name, '_');
  if (name.starts_with("tex")) name.erase(0, 3);
  if (name.ends_with("map")) name.resize(name.size() - 3);
  return name;
}

MapRole role_of(std::string_view property, const Scene& scene) {
  static const std::map<std::string, MapRole> roles{{"diffusecolor", MapRole::color},
                                                    {"basecolor", MapRole::color},
                                                    {"color", MapRole::color},
                                                    {"normal", MapRole::normal},
                                                    {"norm", MapRole::normal},
                                                    {"normalcamera", MapRole::normal},
                                                    {"emissivecolor", MapRole::emission},
                                                    {"emissivefactor", MapRole::emission},
                                                    {"emissive", MapRole::emission},
                                                    {"emissioncolor", MapRole::emission},
                                                    {"emitcolor", MapRole::emission},
                                                    {"ao", MapRole::occlusion},
                                                    {"metallic", MapRole::metalness},
                                                    {"metalness", MapRole::metalness},
                                                    {"roughness", MapRole::roughness},
                                                    {"specularroughness", MapRole::roughness},
                                                    {"transparentcolor", MapRole::opacity},
                                                    {"transparencyfactor", MapRole::opacity}};
  if (scene.is_blenders() && property == "ReflectionFactor") return MapRole::metalness;
  if (scene.is_blenders() && property.starts_with("Shininess")) return MapRole::roughness;
  const auto role = roles.find(plain_name(property));
  return role == roles.end() ? MapRole::other : role->second;
}

size_t uv_set_named(std::string_view name, const Element& geometry) {
  size_t set = 0;
  for (const Record& layer : geometry.record->children) {
    if (layer.name != "LayerElementUV") continue;
    if (layer["Name"].text() == name && set < most_uv_sets) return set;
    ++set;
  }
  return 0;
}

LooseMap read_map(const Element& texture, MapRole role, const Element& geometry, const Scene& scene,
                  Import& import) {
  LooseMap map{role, std::string((*texture.record)["RelativeFilename"].text()),
               Bytes(embedded_file(texture, scene))};
  if (map.reference.empty()) map.reference = (*texture.record)["FileName"].text();
  if (map.file.empty()) map.file = named_file(texture, import.sidecars);
  const Vec3 move = texture.vector("Translation", Vec3(0));
  Vec3 scale = texture.vector("Scaling", Vec3(1));
  double turn = texture.vector("Rotation", Vec3(0)).z * degree;
  if (scene.is_blenders()) {  // which stores the inverse of both, and the angle in radians
    scale = {scale.x == 0 ? 1 : 1 / scale.x, scale.y == 0 ? 1 : 1 / scale.y, 1};
    turn /= -degree;
  }
  map.placing = placed_from_below({move.x, move.y}, {scale.x, scale.y}, turn);
  map.placing.uv_set = uv_set_named(texture.property("UVSet").text(4), geometry);
  map.placing.sampler = {texture.number("WrapModeU", 0) == 0 ? Sampler::repeat : Sampler::clamp,
                         texture.number("WrapModeV", 0) == 0 ? Sampler::repeat : Sampler::clamp};
  return map;
}

double opacity_of(const Element& source) {
  const Vec3 clear =
      source.vector("TransparentColor", Vec3(0)) * source.number("TransparencyFactor", 0);
  double opacity = 1 - (clear.x + clear.y + clear.z) / 3;
  for (const Record& entry : (*source.record)["Properties70"].children) {
    if (entry.text() == "Opacity") opacity = entry.number(4);
  }
  return opacity > 0 ? opacity : 1;  // some exporters write 0 on every material
}

void read_physical_values(const Element& source, Surface& surface) {
  std::optional<Vec3> glow;
  double strength = 1;
  bool is_glossiness = false;
  for (const Record& entry : (*source.record)["Properties70"].children) {
    if (entry.text().find('|') == std::string::npos || entry.text().ends_with("map") ||
        entry.values.size() < 5)
      continue;
    const std::string name = plain_name(entry.text());
    const Vec3 value(entry.number(4), entry.number(5), entry.number(6));
    if (name == "basecolor") surface.color = value;
    if (name == "metallic" || name == "metalness") surface.metalness = value.x;
    if (name == "roughness" || name == "specularroughness") surface.roughness = value.x;
    if (name == "roughnessinv") is_glossiness = value.x != 0;
    if (name == "emissive" || name == "emissioncolor" || name == "emitcolor") glow = value;
    if (name == "emissiveintensity" || name == "emission") strength = value.x;
  }
  if (is_glossiness) surface.roughness = 1 - surface.roughness;
  if (glow) surface.emission = *glow * strength;
}

}  // namespace

// Only one of the objects that name an embedded file holds it.
std::string_view embedded_file(const Element& texture, const Scene& scene) {
  for (const Element* video : texture.children("Video")) {
    if (const std::string_view own = (*video->record)["Content"].text(); !own.empty()) return own;
  }
  for (const Element* video : scene.in_order) {
    const Record& record = *video->record;
    if (record.name == "Video" && !record["Content"].text().empty() &&
        record["RelativeFilename"].text() == (*texture.record)["RelativeFilename"].text())
      return record["Content"].text();
  }
  return {};
}

Bytes named_file(const Element& texture, const Sidecars& sidecars) {
  Bytes file;
  for (const char* key : {"RelativeFilename", "FileName"}) {
    const std::string_view reference = (*texture.record)[key].text();
    if (file.empty() && !reference.empty()) file = sidecars.read(reference);
  }
  return file;
}

Material read_material(const Element& source, const Element& geometry, const Scene& scene,
                       Import& import, Palette& palette) {
  Surface surface{
      .name = source.name(),
      .color = source.vector("DiffuseColor", Vec3(1)) * source.number("DiffuseFactor", 1),
      .opacity = opacity_of(source),
      .emission = source.vector("EmissiveColor", Vec3(0)) * source.number("EmissiveFactor", 1)};
  if (lower_case((*source.record)["ShadingModel"].text()) != "lambert") {
    const double shininess = source.number("ShininessExponent", source.number("Shininess", 0));
    surface.roughness = 1 - std::sqrt(std::max(shininess, 0.0)) / 10;
  }
  // For other tools this is how much a plastic mirrors, and says nothing of metal.
  if (scene.is_blenders() || scene.creator == own_creator)
    surface.metalness = source.number("ReflectionFactor", 0);
  read_physical_values(source, surface);
  for (auto [texture, property] : source.sources) {
    if (const auto layers = texture->children("Texture");
        texture->record->name == "LayeredTexture") {
      if (layers.size() > 1) import.unsupported.insert("the further layers of a layered texture");
      if (!layers.empty()) texture = layers[0];
    }
    if (texture->record->name != "Texture") continue;
    LooseMap map = read_map(*texture, role_of(property, scene), geometry, scene, import);
    if (!map.reference.empty() || !map.file.empty()) surface.maps.push_back(std::move(map));
  }
  return material_of(std::move(surface), import, palette);
}

}  // namespace vatbake::io::fbx
