#include "bake/export/output_settings.h"

#include "bake/job/budget_settings.h"
#include "bake/job/file_codecs.h"
#include "sim/core/limits.h"

namespace vatbake::bake {
namespace {

using namespace codec;

sidefx::Target target_for(std::span<const Engine> engines) {
  if (engines.size() > 1) {
    throw Error(Fault::usage, "--format sidefx is for one engine at a time. Name one in --engine.");
  }
  if (engines.empty() || !takes_fbx(engines[0])) return sidefx::Target::right_handed;
  return engines[0] == Engine::unity ? sidefx::Target::unity : sidefx::Target::unreal;
}

}  // namespace

Settings settings_of(PackSettings& pack) {
  TextureSettings& texture = pack.texture;
  return {
      {"texture.precision", "--precision", texture.precision, choice<Precision>(precision_names()),
       "Whether the textures are EXRs of 32-bit floats or of 16-bit half floats, or 8-bit PNGs. "
       "Each is smaller than the one before; `vatbake verify` says how exact it is."},
      {"texture.layout", "--layout", texture.order, choice<Order>({"frame-rows", "piece-rows"}),
       "Whether each row of the textures holds one frame of every piece, or every frame of one "
       "piece."},
      {"texture.max_width", "--max-width", texture.max_width,
       or_auto(whole<size_t>(1, texel_limit.most)),
       "The most pieces that one row of texels holds. With more pieces, a frame takes several "
       "rows. By default at most 4096, and chosen so that little is padding."},
      {"texture.power_of_two", "--power-of-two", texture.power_of_two, boolean(),
       "Pads each side of the textures to a power of two, for engines that would otherwise resize "
       "them."},
      {"mesh.lookup_uv", "--lookup-uv", pack.lookup_uv, whole<size_t>(0, 7),
       "The UV set, counted from 0, that tells the shader which piece each vertex belongs to. The "
       "model's own sets from that number on move up by one."},
  };
}

Settings output_settings(OutputSettings& output, PackSettings& pack) {
  const Settings own{
      Setting("name", "--name", output.name, or_auto(file_name()),
              "What the names of the bake's files start with. By default the model's name, with "
              "_vat added.")
          .unrecorded(),
      {"engine", "--engine", output.engines,
       comma_list_of(choice<Engine>({"unreal", "unity", "godot", "three"})),
       "Also writes a playback kit for each of these engines, with the shader and the import "
       "settings filled in."},
      {"format", "--format", output.format, choice<Format>({"vatbake", "sidefx"}),
       "The layout of the files. With sidefx, it is the rigid-body layout of Houdini's VAT 3.0, "
       "for materials that already read that."},
      {"sidefx.target", output.target,
       or_auto(choice<sidefx::Target>({"right-handed", "unity", "unreal"})),
       "Whose axes and units the sidefx format uses. By default those of the engine that is named, "
       "or else right-handed."},
      {"mesh.fbx", "--fbx", output.fbx, boolean(),
       "Also writes the mesh as FBX. The Unreal and Unity kits always have an FBX."},
      {"mesh.compress", "--compress", output.compresses, boolean(),
       "Rounds the glb's vertices and compresses them with meshoptimizer, which three.js reads. "
       "The other kits keep a plain mesh."},
  };
  return joined(
      {own, settings_of(output.reduce), settings_of(pack), budget_settings(output.budget)});
}

void resolve_output(OutputSettings& output, PackSettings& pack, Notes& notes) {
  if (output.format == Format::vatbake) {
    const bool only_three =
        std::ranges::all_of(output.engines, [](Engine e) { return e == Engine::three; });
    if (output.engines.empty() || pack.lookup_uv == 1 || (only_three && pack.lookup_uv < 4)) return;
    throw Error(Fault::usage, "The kits cannot read the lookup from UV set {}. Drop --lookup-uv.",
                pack.lookup_uv);
  }
  const TextureSettings usual;
  if (pack.lookup_uv != 1 || pack.texture.order != usual.order ||
      pack.texture.max_width.value_or(phone_side) != phone_side || pack.texture.power_of_two) {
    throw Error(Fault::usage,
                "--format sidefx has one fixed layout. Drop --layout, --max-width, --power-of-two "
                "and --lookup-uv.");
  }
  if (pack.texture.precision == Precision::byte || output.compresses || output.reduce.lods > 1)
    throw Error(
        Fault::usage,
        "--format sidefx has EXRs and one FBX. Drop --precision byte, --compress and --lods.");
  pack.texture.max_width = sidefx::max_width;
  if (!output.target) output.target = target_for(output.engines);
  if (!output.engines.empty())
    notes.info("no_kit", "Writing no kit, as SideFX's own materials play this format.");
}

}  // namespace vatbake::bake
