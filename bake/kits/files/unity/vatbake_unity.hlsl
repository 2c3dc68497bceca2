// Plays a bake in Unity's object space. Every pass and Shader Graph node comes through here.
// Written by vatbake. MIT licence.
#ifndef VATBAKE_UNITY_HLSL
#define VATBAKE_UNITY_HLSL

#include "vatbake.hlsl"

struct VatbakePiece {
  int index;
  float3 pivot;         // at rest, in object space
  float release_frame;  // the last frame in which it is at rest
};

struct VatbakeVertex {
  float3 position;
  float3 normal;
  float3 tangent;
};

// `lookup` is UV set 1. This needs no time, so a piece's own time can be worked out from it.
VatbakePiece vatbake_unity_piece(Texture2D pieces, float4 grid, float2 lookup) {
  VatbakePiece piece;
  piece.index = vat_piece(lookup);
  float4 rest = vat_rest(pieces, grid, piece.index);
  piece.pivot = vat_to_unity(rest.xyz);
  piece.release_frame = rest.w;
  return piece;
}

// The rewind point and range (near, far) are in world space. Distance is measured there too, so
// that the range stays a sphere round a stretched object.
VatbakeVertex vatbake_unity(Texture2D positions, Texture2D rotations, Texture2D pieces,
                            float4 grid, float4 clip, float2 lookup,
                            float3 position, float3 normal, float3 tangent,
                            float seconds, float delay, float mode,
                            float4x4 object_to_world, float3 rewind_point, float2 rewind_range) {
  VatbakePiece piece = vatbake_unity_piece(pieces, grid, lookup);
  float3 world_pivot = mul(object_to_world, float4(piece.pivot, 1.0)).xyz;
  float frame = vat_frame(clip, seconds, delay, int(mode + 0.5));
  frame = vat_rewind(frame, float4(world_pivot, piece.release_frame), rewind_point, rewind_range);

  float4 move = vat_move(positions, grid, clip, piece.index, frame);
  float4 turn = vat_turn(rotations, grid, clip, piece.index, frame);
  float3 pivot = vat_from_unity(piece.pivot);
  float3 shift = vat_displacement(vat_from_unity(position), pivot, move, turn);

  VatbakeVertex played;
  played.position = position + vat_to_unity(shift);
  played.normal = vat_to_unity(vat_rotate(turn, vat_from_unity(normal)));
  played.tangent = vat_to_unity(vat_rotate(turn, vat_from_unity(tangent)));
  return played;
}

#endif
