// Plays one vertex in Unreal's local space: left-handed, Z up, centimetres.
// Written by vatbake. MIT licence.
#ifndef VATBAKE_UNREAL_HLSL
#define VATBAKE_UNREAL_HLSL
#include "vatbake.hlsl"

// A negative `mode` loops a clip that loops, and plays any other once.
float vat_unreal_frame(float4 clip, float seconds, float delay, float mode) {
  return vat_frame(clip, seconds, delay, int((mode < 0.0 ? clip.w : mode) + 0.5));
}

// `center` is the rewind point in local space. `range` is in world units, so `scale` is the
// object's. `offset` is what to add to `position`. `rest` is the pivot, then the release frame.
void vat_unreal(Texture2D positions, Texture2D rotations, Texture2D pieces, Texture2D scales,
                float4 grid, float2 kind, float4 lookups, float3 position, float4 clip,
                float seconds, float delay, float4 next_clip, float next_seconds, float next_delay,
                float fade, float mode, float3 center, float2 range, float3 scale,
                inout float3 normal, inout float3 tangent, out float3 offset, out float4 rest,
                out float index) {
  int column = vat_column(kind, lookups);
  float4 stored = vat_rest(pieces, grid, column);
  rest = float4(vat_to_unreal(stored.xyz), stored.w);
  index = float(column);

  float4 scaled = float4(rest.xyz * scale, rest.w);
  float frame = vat_unreal_frame(clip, seconds, delay, mode);
  float next_frame = vat_unreal_frame(next_clip, next_seconds, next_delay, mode);
  frame = vat_rewind(frame, scaled, center * scale, range);
  next_frame = vat_rewind(next_frame, scaled, center * scale, range);

  float3 before = vat_from_unreal(position);
  float3 after = before;
  normal = vat_from_unreal(normal);
  tangent = vat_from_unreal(tangent);
  vat_play(positions, rotations, pieces, scales, grid, kind, lookups, clip, frame, next_clip,
           next_frame, saturate(fade), after, normal, tangent);
  offset = vat_to_unreal(after - before);
  normal = vat_to_unreal(normal);
  tangent = vat_to_unreal(tangent);
}

#endif
