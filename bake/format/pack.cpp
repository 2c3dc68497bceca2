#include "bake/format/pack.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "bake/format/costs.h"
#include "bake/format/digits.h"
#include "sim/core/assert.h"
#include "sim/core/error.h"
#include "sim/core/limits.h"
#include "sim/core/parallel.h"

namespace vatbake::bake {
namespace {

constexpr double largest_half = 65504;
constexpr double far_from_origin = 4;  // times the model's size

/// The middle of the base of a model that lies so far out that halves would be coarse there.
Vec3 choose_origin(const Box3& model) {
  const Vec3 base(model.center().x, model.min.y, model.center().z);
  return model.center().length() > far_from_origin * longest_side(model) ? base : Vec3(0);
}

/// Moves the mesh to the bake's origin, and turns its joints into the lookup UVs.
void add_lookup(Followers& followers, const Manifest& manifest) {
  Mesh& mesh = followers.mesh;
  std::vector<std::vector<Vec2f>> lookups(manifest.mode == Mode::bone ? 2 : 1);
  for (std::vector<Vec2f>& lookup : lookups) lookup.reserve(mesh.positions.size());
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    mesh.positions[i] = Vec3f(mesh.positions[i] - manifest.origin);  // as the file has it
    const Vec4f& joints = mesh.joint_sets[0][i];
    const std::array uvs = manifest.mode == Mode::bone
                               ? weight_uvs(joints, mesh.weight_sets[0][i])
                               : std::array{lookup_uv(static_cast<size_t>(joints.x)), Vec2f(0)};
    for (size_t set = 0; set < lookups.size(); ++set) lookups[set].push_back(uvs[set]);
  }
  mesh.joint_sets = mesh.weight_sets = {};
  auto& sets = mesh.uv_sets;
  while (sets.size() < manifest.lookup_uv) sets.emplace_back(mesh.positions.size(), Vec2f(0));
  sets.insert(sets.begin() + static_cast<std::ptrdiff_t>(manifest.lookup_uv),
              std::move_iterator(lookups.begin()), std::move_iterator(lookups.end()));
  for (Material& material : followers.palette.materials) {
    for (TextureMap& map : material.maps)
      map.uv_set += map.uv_set >= manifest.lookup_uv ? lookups.size() : 0;
  }
}

/// Rounded down where the encoding cannot hold it, so that the piece is still at rest in that
/// frame.
float stored_frame(size_t frame, Precision precision) {
  const size_t step =
      std::max<size_t>(2 * std::bit_floor(frame) / encoding_of(precision).exact_integers, 1);
  return static_cast<float>(frame - frame % step);
}

void pack_piece(const Motion& motion, size_t piece, Bake& bake) {
  const Manifest& manifest = bake.manifest;
  const Encoding& encoding = encoding_of(manifest.precision.value());
  const auto store = [&](io::Texture& texture, size_t frame, const Vec3f& v, float alpha) {
    const Texel texel = manifest.layout.texel(piece, frame);
    const Vec4f value(v.x, v.y, v.z, alpha);
    texture.at(texel.x, texel.y) = encoding.rounded(value);
  };
  const Vec3 exact = motion.pivots[piece] - manifest.origin;
  const Vec3 pivot = xyz(io::round_to_half(Vec4f(Vec3f(exact))));
  const Vec3 shift = pivot - exact;
  Imath::Quatf q;
  for (size_t frame = 0; frame < motion.frames; ++frame) {
    const Placement& now = motion.at(piece, frame);
    Imath::M33f stretch;
    if (!motion.stretches.empty()) {
      stretch = motion.stretches[frame * motion.pivots.size() + piece];
      store(bake.scale, 2 * frame, {stretch[0][0], stretch[1][1], stretch[2][2]}, 1);
      store(bake.scale, 2 * frame + 1, {stretch[1][2], stretch[0][2], stretch[0][1]}, 1);
    }
    q = (q ^ now.rotation) < 0 ? -now.rotation : now.rotation;
    // The offset is that of the rounded pivot.
    store(bake.position, frame, place(shift * Mat3(stretch), Vec3(0), now) - shift, now.scale);
    store(bake.rotation, frame, q.v, q.r);
  }
  store(bake.pieces, 0, pivot, 0);
}

void store_rest_frames(Bake& bake) {
  const Layout& layout = bake.manifest.layout;
  parallel_for(layout.pieces, 64, [&](size_t piece) {
    size_t resting = 0;  // frames, from the start
    while (resting < layout.frames && is_at_rest(bake, piece, resting)) ++resting;
    const Texel texel = layout.texel(piece, 0);
    bake.pieces.at(texel.x, texel.y).w =
        resting == 0 ? -1 : stored_frame(resting - 1, *bake.manifest.precision);
  });
}

/// Digits are chosen for a whole column at once, so they cannot be rounded to as it is filled.
void round_to_digits(Bake& bake) {
  const Layout& layout = bake.manifest.layout;
  Bake exact{.manifest = {.layout = layout}};
  for (const TextureRole& role : texture_roles) {
    io::Texture& texture = bake.*role.texture;
    if (texture.texels.empty()) continue;
    exact.*role.texture =
        std::exchange(texture, values_of(digits_of(texture, role, layout), role, layout));
  }
  bake.manifest.error = farthest_apart(bake, exact);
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
                "a piece moves farther than its texture can hold. Use fewer frames or "
                "--precision float.");
  }
}

}  // namespace

sim::Backdrop moved_by(sim::Backdrop backdrop, const Vec3& move) {
  if (backdrop.ground_level) *backdrop.ground_level += move.y;
  if (backdrop.bowl) backdrop.bowl->center += Vec2(move.x, move.z);
  for (sim::SweepBox& box : backdrop.boxes) {
    for (sim::BoxKey& key : box.keys) key.position += move;
  }
  for (auto* spheres : {&backdrop.spheres, &backdrop.blasts}) {
    for (sim::SweepSphere& sphere : *spheres) sphere.center += move;
  }
  for (Box3& box : backdrop.colliders) box = {box.min + move, box.max + move};
  return backdrop;
}

Bake pack(std::vector<Part> pieces, Palette palette, const Motion& motion, sim::Backdrop backdrop,
          const PackSettings& settings) {
  VATBAKE_ASSERT(pieces.size() == motion.pivots.size());
  Followers followers{.palette = std::move(palette), .names = names_of(pieces)};
  std::vector<Vec4f> joints;
  size_t vertices = 0;
  for (const Part& piece : pieces) vertices += piece.mesh.positions.size();
  joints.reserve(vertices);
  followers.mesh.positions.reserve(vertices);
  followers.mesh.normals.reserve(vertices);
  followers.mesh.triangles.reserve(triangle_count(pieces));
  for (size_t i = 0; i < pieces.size(); ++i) {
    joints.resize(joints.size() + pieces[i].mesh.positions.size(), Vec4f(static_cast<float>(i)));
    append(followers.mesh, std::move(pieces[i].mesh));
  }
  followers.mesh.joint_sets.clear();
  followers.mesh.joint_sets.push_back(std::move(joints));
  return pack(std::move(followers), motion, std::move(backdrop), settings);
}

Bake pack(Followers followers, const Motion& motion, sim::Backdrop backdrop,
          const PackSettings& settings, std::vector<Followers> more) {
  VATBAKE_ASSERT(motion.placements.size() == motion.frames * motion.pivots.size());
  const Layout layout = make_layout(motion.pivots.size(), motion.frames, settings.texture);
  const Vec3 origin = choose_origin(bounds_of(followers.mesh.positions));
  const auto blank = [&](size_t frames, float alpha) {
    return blank_texture(layout.image_size(frames), layout, {0, 0, 0, alpha});
  };
  Bake bake{.manifest = {.layout = layout,
                         .stated_height = layout.rows * layout.frames,
                         .fps = motion.fps,
                         .lookup_uv = settings.lookup_uv,
                         .precision = settings.texture.precision,
                         .origin = origin,
                         .piece_names = std::move(followers.names),
                         .backdrop = moved_by(std::move(backdrop), -origin),
                         .mode = followers.mode,
                         .clips = motion.clips},
            .position = blank(layout.frames, 1),
            .rotation = blank(layout.frames, 1),
            .pieces = blank(1, stored_frame(layout.frames - 1, settings.texture.precision))};
  if (!motion.stretches.empty()) {
    enforce(texel_limit, 2 * layout.rows * layout.frames, Fault::usage);
    bake.scale = blank(2 * layout.frames, 1);
  }
  add_lookup(followers, bake.manifest);
  bake.mesh = std::move(followers.mesh);
  bake.palette = std::move(followers.palette);
  for (Followers& other : more) {
    add_lookup(other, bake.manifest);
    bake.more_meshes.push_back(model_of({{"", std::move(other.mesh)}}, std::move(other.palette)));
  }
  parallel_for(layout.pieces, 64, [&](size_t piece) { pack_piece(motion, piece, bake); });
  check_range(bake);
  if (settings.texture.precision == Precision::byte) round_to_digits(bake);
  store_rest_frames(bake);
  bake.manifest.bounds = played_bounds(bake, true);
  return bake;
}

}  // namespace vatbake::bake
