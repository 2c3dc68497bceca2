#include "bake/format/pack.h"

#include <algorithm>
#include <bit>

#include "sim/scene/error.h"
#include "sim/scene/parallel.h"

namespace vatbake::bake {
namespace {

constexpr double largest_half = 65504;
constexpr double far_from_origin = 4;  // times the model's size

/// The middle of the base of a model that lies so far out that halves would be coarse there.
Vec3 choose_origin(const Box3& model) {
  const Vec3 base(model.center().x, model.min.y, model.center().z);
  return model.center().length() > far_from_origin * longest_side(model) ? base : Vec3(0);
}

Stage moved_by(Stage stage, const Vec3& move) {
  if (stage.ground_level) *stage.ground_level += move.y;
  if (stage.bowl) *stage.bowl->center += Vec2(move.x, move.z);
  for (sim::SweepBox& box : stage.boxes) {
    for (sim::BoxKey& key : box.keys) key.position += move;
  }
  return stage;
}

Mesh merge(std::vector<Part> pieces, const Vec3& origin, size_t lookup_set) {
  Mesh merged;
  std::vector<Vec2f> lookup;
  for (size_t i = 0; i < pieces.size(); ++i) {
    lookup.resize(lookup.size() + pieces[i].mesh.positions.size(), lookup_uv(i));
    append(merged, std::move(pieces[i].mesh));
  }
  for (Vec3& position : merged.positions)
    position = Vec3f(position - origin);  // as the file has it
  auto& sets = merged.uv_sets;
  while (sets.size() < lookup_set) sets.emplace_back(lookup.size(), Vec2f(0));
  sets.insert(sets.begin() + static_cast<std::ptrdiff_t>(lookup_set), std::move(lookup));
  return merged;
}

Palette with_uv_set_inserted(Palette palette, size_t lookup_set) {
  for (Material& material : palette.materials) {
    for (TextureMap& map : material.maps) map.uv_set += map.uv_set >= lookup_set ? 1 : 0;
  }
  return palette;
}

/// Rounded down where a half cannot hold it, so that the piece is still at rest in that frame.
float stored_frame(size_t frame, io::Precision precision) {
  const size_t step =
      precision == io::Precision::half ? std::max<size_t>(std::bit_floor(frame) / 1024, 1) : 1;
  return static_cast<float>(frame - frame % step);
}

io::Texture blank_texture(const Layout& layout, size_t frames, bool power_of_two, float alpha) {
  const Texel size = power_of_two ? padded(layout.image_size(frames)) : layout.image_size(frames);
  return {size.x, size.y, std::vector(size.x * size.y, Vec4f(0, 0, 0, alpha))};
}

void pack_piece(const Motion& motion, size_t piece, Bake& bake) {
  const Manifest& manifest = bake.manifest;
  const Vec3f exact(motion.pivots[piece] - manifest.origin);
  const Vec4f pivot = io::round_to_half({exact.x, exact.y, exact.z, 0});
  const Vec3 shift = xyz(pivot) - (motion.pivots[piece] - manifest.origin);
  size_t rest_frame = 0;
  Imath::Quatf q;
  for (size_t frame = 0; frame < motion.frames; ++frame) {
    const Placement& now = motion.at(piece, frame);
    q = (q ^ now.rotation) < 0 ? -now.rotation : now.rotation;
    const Vec3f offset(place(shift, Vec3(0), now) - shift);  // of the rounded pivot
    Vec4f position(offset.x, offset.y, offset.z, now.scale);
    Vec4f rotation(q.v.x, q.v.y, q.v.z, q.r);
    if (manifest.precision == io::Precision::half) {
      position = io::round_to_half(position);
      rotation = io::round_to_half(rotation);
    }
    const Texel texel = manifest.layout.texel(piece, frame);
    bake.position.at(texel.x, texel.y) = position;
    bake.rotation.at(texel.x, texel.y) = rotation;
    if (frame == rest_frame + 1 && stored_placement(bake, piece, frame) == Placement())
      rest_frame = frame;
  }
  const Texel texel = manifest.layout.texel(piece, 0);
  bake.pieces.at(texel.x, texel.y) = {pivot.x, pivot.y, pivot.z,
                                      stored_frame(rest_frame, *manifest.precision)};
}

void check_range(const Bake& bake) {
  const auto is_sound = [](const Vec4f& texel) { return is_finite(texel); };
  if (!std::all_of(bake.pieces.texels.begin(), bake.pieces.texels.end(), is_sound)) {
    throw Error(Fault::input,
                "a pivot lies over {} m out, which a half float cannot hold. Use --scale.",
                largest_half);
  }
  if (!std::all_of(bake.position.texels.begin(), bake.position.texels.end(), is_sound)) {
    throw Error(Fault::usage,
                "a piece moves farther than its texture can hold. Use a floor, fewer frames or "
                "--precision float.");
  }
}

}  // namespace

Bake pack(std::vector<Part> pieces, Palette palette, const Motion& motion, Stage stage,
          const PackSettings& settings) {
  const Layout layout = make_layout(pieces.size(), motion.frames, settings.texture);
  const Vec3 origin = choose_origin(bounds_of(pieces));
  const bool pad = settings.texture.power_of_two;
  Bake bake{.manifest = {.layout = layout,
                         .stated_height = layout.rows * layout.frames,
                         .fps = motion.fps,
                         .lookup_uv = settings.lookup_uv,
                         .precision = settings.texture.precision,
                         .origin = origin,
                         .piece_names = names_of(pieces),
                         .stage = moved_by(std::move(stage), -origin)},
            .mesh = merge(std::move(pieces), origin, settings.lookup_uv),
            .palette = with_uv_set_inserted(std::move(palette), settings.lookup_uv),
            .position = blank_texture(layout, layout.frames, pad, 1),
            .rotation = blank_texture(layout, layout.frames, pad, 1),
            .pieces = blank_texture(layout, 1, pad,
                                    stored_frame(layout.frames - 1, settings.texture.precision))};
  parallel_for(layout.pieces, 64, [&](size_t piece) { pack_piece(motion, piece, bake); });
  check_range(bake);
  bake.manifest.bounds = played_bounds(bake, true);
  return bake;
}

}  // namespace vatbake::bake
