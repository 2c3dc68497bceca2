// Plays one vertex in Unreal's local space: left-handed, Z up, centimetres.
// Written by vatbake. MIT licence.
#ifndef VATBAKE_UNREAL_HLSL
#define VATBAKE_UNREAL_HLSL
#include "vatbake.hlsl"

// `center` is the rewind point in local space. `range` is in world units, so `scale` is the
// object's. `offset` is what to add to `position`. `rest` is the pivot, then the release frame.
void vat_unreal(Texture2D positions, Texture2D rotations, Texture2D pieces, float4 grid,
                float4 clip, float2 lookup, float3 position, float seconds, float delay,
                float mode, float3 center, float2 range, float3 scale, inout float3 normal,
                inout float3 tangent, out float3 offset, out float4 rest, out float index) {
  int piece = vat_piece(lookup);
  float4 stored = vat_rest(pieces, grid, piece);
  rest = float4(vat_to_unreal(stored.xyz), stored.w);
  index = float(piece);

  float frame = vat_frame(clip, seconds, delay, int(mode + 0.5));
  frame = vat_rewind(frame, float4(rest.xyz * scale, rest.w), center * scale, range);
  float4 move = vat_move(positions, grid, clip, piece, frame);
  float4 turn = vat_turn(rotations, grid, clip, piece, frame);

  // Within a struct, glslang cannot take a call as a function's only argument.
  offset = vat_displacement(vat_from_unreal(position), stored.xyz, move, turn);
  normal = vat_rotate(turn, vat_from_unreal(normal));
  tangent = vat_rotate(turn, vat_from_unreal(tangent));
  offset = vat_to_unreal(offset);
  normal = vat_to_unreal(normal);
  tangent = vat_to_unreal(tangent);
}

#endif
