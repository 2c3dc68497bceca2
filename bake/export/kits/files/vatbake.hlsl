// Plays a vatbake bake. Shader model 4 and later; plain functions only, so that an Unreal Custom
// node can hold it within a struct.
// Written by vatbake. MIT licence.
//
// Everything is in the bake's own space: right-handed, Y up, metres. The last functions convert.
// Two vectors describe a bake:
//   grid  texture width, rows a frame, 1 for piece-rows plus 2 for byte textures, 1 if the engine
//         counts rows from the bottom
//   clip  first frame, number of frames, frames a second, 1 if the last frame leads on to the first
// A `frame` counts from the clip's first, and may be fractional.
#ifndef VATBAKE_HLSL
#define VATBAKE_HLSL

// Survives half and 16-bit UVs, and a flipped v.
int vat_piece(float2 lookup) {
  return int(lookup.x * 1024.0) + 1024 * int(abs(lookup.y - 0.5) * 2048.0 + 0.5);
}

float4 vat_texel(Texture2D data, float4 grid, int column, int frame) {
  uint width = uint(grid.x);
  int2 texel = int2(int(uint(column) % width), frame * int(grid.y) + int(uint(column) / width));
  if (grid.z > 2.5 || abs(grid.z - 1.0) < 0.5) texel = texel.yx;
  uint image_width, image_height;
  data.GetDimensions(image_width, image_height);
  if (grid.w > 0.5) texel.y = int(image_height) - 1 - texel.y;
  return data.Load(int3(texel, 0));
}

// Of a byte texture: whole numbers from -127 to 127.
float4 vat_digits(Texture2D data, float4 grid, int column, int frame) {
  return floor(vat_texel(data, grid, column, frame) * 255.0 + 0.5) - 128.0;
}

// Of any texture but the rotations. Bytes come in pairs, after a row of exponents. Those go straight
// into a float's bits, as exp2 need not be exact.
float4 vat_fetch(Texture2D data, float4 grid, int column, int frame) {
  if (grid.z < 1.5) return vat_texel(data, grid, column, frame);
  float4 unit = asfloat(int4((vat_digits(data, grid, column, 0) + 127.0) * 8388608.0));
  return unit * (255.0 * vat_digits(data, grid, column, 2 * frame + 1) +
                 vat_digits(data, grid, column, 2 * frame + 2));
}

float4 vat_fetch_turn(Texture2D rotations, float4 grid, int column, int frame) {
  if (grid.z < 1.5) return vat_texel(rotations, grid, column, frame);
  float4 digits = vat_digits(rotations, grid, column, frame);
  return normalize(digits * abs(digits));
}

// xyz: the piece's pivot at rest. w: the last frame in which it is at rest.
float4 vat_rest(Texture2D pieces, float4 grid, int piece) {
  return vat_fetch(pieces, grid, piece, 0);
}

// `mode` is 0 once, 1 loop, 2 ping-pong or 3 reverse. For motion vectors, play the previous time too.
float vat_frame(float4 clip, float seconds, float delay, int mode) {
  float span = max(clip.y - 1.0 + clip.w, 1e-6);
  float frame = max(seconds - delay, 0.0) * clip.z;
  if (mode == 1) return frame - span * floor(frame / span);
  if (mode == 2) return span - abs(frame - 2.0 * span * floor(frame / (2.0 * span)) - span);
  if (mode == 3) return max(span - frame, 0.0);
  return min(frame, span);
}

// A piece within range.x of `center` is at rest, and one past range.y is at `frame`. The wait
// before its release is skipped, so that all pieces answer alike. A range.y of 0 turns this off.
float vat_rewind(float frame, float4 rest, float3 center, float2 range) {
  if (range.y <= 0.0) return frame;
  float away = clamp((length(rest.xyz - center) - range.x) / max(range.y - range.x, 1e-6), 0.0, 1.0);
  return lerp(min(rest.w, frame), frame, away);
}

// The two stored frames round `frame`, and the share of the second.
float3 vat_between(float4 clip, float frame) {
  float within = clamp(frame, 0.0, clip.y - 1.0 + clip.w);
  float before = min(floor(within), clip.y - 1.0);
  float after = before + 1.0 < clip.y ? before + 1.0 : before * (1.0 - clip.w);
  return float3(clip.x + before, clip.x + after, within - before);
}

float4 vat_mix_turns(float4 a, float4 b, float share) {
  return normalize(lerp(a, dot(a, b) < 0.0 ? -b : b, share));
}

// xyz: the pivot's offset from rest. w: scale.
float4 vat_move(Texture2D positions, float4 grid, float4 clip, int piece, float frame) {
  float3 at = vat_between(clip, frame);
  return lerp(vat_fetch(positions, grid, piece, int(at.x)),
             vat_fetch(positions, grid, piece, int(at.y)), at.z);
}

// The unit quaternion from rest.
float4 vat_turn(Texture2D rotations, float4 grid, float4 clip, int piece, float frame) {
  float3 at = vat_between(clip, frame);
  return vat_mix_turns(vat_fetch_turn(rotations, grid, piece, int(at.x)),
                       vat_fetch_turn(rotations, grid, piece, int(at.y)), at.z);
}

// For normals and tangents.
float3 vat_rotate(float4 turn, float3 v) {
  float3 twice = 2.0 * cross(turn.xyz, v);
  return v + turn.w * twice + cross(turn.xyz, twice);
}

// What to add to a vertex. It is exactly 0 at rest, so a standing building shows no cracks.
float3 vat_displacement(float3 position, float3 pivot, float4 move, float4 turn) {
  float3 arm = position - pivot;
  return move.xyz + (move.w * vat_rotate(turn, arm) - arm);
}

// The rest plays any bake. `kind` is 1 for bone mode, and 1 if there is a scale texture. `lookups` is the
// lookup UV set, and then the set after it, which only bone mode reads.

// Each whole part is a column, and each fraction is 0.25 plus half its weight.
float4 vat_influences(float2 kind, float4 lookups) {
  if (kind.x > 0.5) return float4(lookups.x, abs(lookups.y - 0.5), lookups.z, abs(lookups.w - 0.5));
  return float4(float(vat_piece(lookups.xy)) + 0.75, 0.25, 0.25, 0.25);
}

// The piece, the vertex's own column, or the bone that it follows most.
int vat_column(float2 kind, float4 lookups) {
  return int(vat_influences(kind, lookups).x);
}

// Of the symmetric stretch that comes before the turn: part 0 is xx, yy, zz and part 1 is yz, xz, xy.
float3 vat_stretch(Texture2D scales, float4 grid, float4 clip, int piece, float frame, int part) {
  float3 at = vat_between(clip, frame);
  return lerp(vat_fetch(scales, grid, piece, 2 * int(at.x) + part),
             vat_fetch(scales, grid, piece, 2 * int(at.y) + part), at.z).xyz;
}

// Moves a vertex to `frame` of `clip`, faded by `fade` toward `next_frame` of `next_clip`.
void vat_play(Texture2D positions, Texture2D rotations, Texture2D pieces, Texture2D scales,
              float4 grid, float2 kind, float4 lookups, float4 clip, float frame, float4 next_clip,
              float next_frame, float fade, inout float3 position, inout float3 normal,
              inout float3 tangent) {
  float4 codes = vat_influences(kind, lookups);
  float4 weights = max(2.0 * (codes - floor(codes)) - 0.5, 0.0);
  weights /= weights.x + weights.y + weights.z + weights.w;
  float3 moved = position * 0.0;
  float3 new_normal = moved;
  float3 new_tangent = moved;
  for (int i = 0; i < 4; i++) {
    if (weights.x > 0.0) {
      int column = int(codes.x);
      float4 move = vat_move(positions, grid, clip, column, frame);
      float4 turn = vat_turn(rotations, grid, clip, column, frame);
      if (fade > 0.0) {
        move = lerp(move, vat_move(positions, grid, next_clip, column, next_frame), fade);
        turn = vat_mix_turns(turn, vat_turn(rotations, grid, next_clip, column, next_frame), fade);
      }
      float3 arm = position - vat_rest(pieces, grid, column).xyz;
      float3 x = float3(1.0, 0.0, 0.0);
      float3 y = x.zxy;
      float3 z = x.yzx;
      if (kind.y > 0.5) {
        float3 along = lerp(vat_stretch(scales, grid, clip, column, frame, 0),
                         vat_stretch(scales, grid, next_clip, column, next_frame, 0), fade);
        float3 shear = lerp(vat_stretch(scales, grid, clip, column, frame, 1),
                         vat_stretch(scales, grid, next_clip, column, next_frame, 1), fade);
        x = float3(along.x, shear.z, shear.y);
        y = float3(shear.z, along.y, shear.x);
        z = float3(shear.y, shear.x, along.z);
      }
      float3 facing = cross(y, z) * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z;
      moved += weights.x * (move.xyz + (move.w * vat_rotate(turn, x * arm.x + y * arm.y + z * arm.z) - arm));
      new_normal += weights.x * vat_rotate(turn, facing);
      new_tangent += weights.x * vat_rotate(turn, x * tangent.x + y * tangent.y + z * tangent.z);
    }
    codes = codes.yzwx;
    weights = weights.yzwx;
  }
  position += moved;
  normal = new_normal * (length(normal) / max(length(new_normal), 1e-12));
  tangent = new_tangent * (length(tangent) / max(length(new_tangent), 1e-12));
}

// Unity negates x, and counts rows from the bottom.
float3 vat_from_unity(float3 v) { return float3(-v.x, v.y, v.z); }
float3 vat_to_unity(float3 v) { return float3(-v.x, v.y, v.z); }

// Unreal swaps y and z, and measures in centimetres.
float3 vat_from_unreal(float3 v) { return v.xzy / 100.0; }
float3 vat_to_unreal(float3 v) { return v.xzy * 100.0; }

#endif
