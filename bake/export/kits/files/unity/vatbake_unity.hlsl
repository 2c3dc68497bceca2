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

// `lookups` is UV sets 1 and 2. In bone mode, the piece is the bone that the vertex follows most.
// This needs no time, so a piece's own time can be worked out from it.
VatbakePiece vatbake_unity_piece(Texture2D pieces, float4 grid, float2 kind, float4 lookups) {
  VatbakePiece piece;
  piece.index = vat_column(kind, lookups);
  float4 rest = vat_rest(pieces, grid, piece.index);
  piece.pivot = vat_to_unity(rest.xyz);
  piece.release_frame = rest.w;
  return piece;
}

// A `fade` of 0 shows `clip`, and 1 shows `next_clip`. The delay applies to both.
// The rewind point and range (near, far) are in world space. Distance is measured there too, so
// that the range stays a sphere round a stretched object.
VatbakeVertex vatbake_unity(Texture2D positions, Texture2D rotations, Texture2D pieces,
                            Texture2D scales, float4 grid, float2 kind, float4 lookups,
                            float3 position, float3 normal, float3 tangent,
                            float4 clip, float seconds, float delay, float mode,
                            float4 next_clip, float next_seconds, float next_mode, float fade,
                            float4x4 object_to_world, float3 rewind_point, float2 rewind_range) {
  VatbakePiece piece = vatbake_unity_piece(pieces, grid, kind, lookups);
  float4 rest = float4(mul(object_to_world, float4(piece.pivot, 1.0)).xyz, piece.release_frame);
  float frame = vat_frame(clip, seconds, delay, int(mode + 0.5));
  float next_frame = vat_frame(next_clip, next_seconds, delay, int(next_mode + 0.5));
  frame = vat_rewind(frame, rest, rewind_point, rewind_range);
  next_frame = vat_rewind(next_frame, rest, rewind_point, rewind_range);

  position = vat_from_unity(position);
  normal = vat_from_unity(normal);
  tangent = vat_from_unity(tangent);
  vat_play(positions, rotations, pieces, scales, grid, kind, lookups, clip, frame, next_clip,
           next_frame, fade, position, normal, tangent);

  VatbakeVertex played;
  played.position = vat_to_unity(position);
  played.normal = vat_to_unity(normal);
  played.tangent = vat_to_unity(tangent);
  return played;
}

#endif
