// Shader Graph's Custom Function nodes. Give a node this file, Single precision, a name below
// without `_float`, and ports in the order of the arguments. `Lookups` is UV1.xy, then UV2.xy.
// Written by vatbake. MIT licence.
#ifndef VATBAKE_GRAPH_HLSL
#define VATBAKE_GRAPH_HLSL

#include "vatbake_unity.hlsl"

// For the vertex stage. Position, normal and tangent go in and come out in object space.
void VatbakePlay_float(UnityTexture2D Positions, UnityTexture2D Rotations, UnityTexture2D Pieces,
                       UnityTexture2D Scales, float4 Grid, float2 Kind, float4 Lookups,
                       float3 Position, float3 Normal, float3 Tangent,
                       float4 Clip, float Seconds, float Delay, float Mode,
                       float4 NextClip, float NextSeconds, float NextMode, float Fade,
                       float3 RewindPoint, float2 RewindRange,
                       out float3 OutPosition, out float3 OutNormal, out float3 OutTangent) {
  // In HDRP, the object's matrix leads to a space that has the camera at its origin.
  float3 rewind_point = GetCameraRelativePositionWS(RewindPoint);
  VatbakeVertex played = vatbake_unity(Positions.tex, Rotations.tex, Pieces.tex, Scales.tex, Grid,
                                       Kind, Lookups, Position, Normal, Tangent, Clip, Seconds,
                                       Delay, Mode, NextClip, NextSeconds, NextMode, Fade,
                                       GetObjectToWorldMatrix(), rewind_point, RewindRange);
  OutPosition = played.position;
  OutNormal = played.normal;
  OutTangent = played.tangent;
}

// For either stage. Work `Seconds` or `Delay` out from these to give each piece its own time.
void VatbakePiece_float(UnityTexture2D Pieces, float4 Grid, float2 Kind, float4 Lookups,
                        out float Index, out float3 Pivot, out float ReleaseFrame) {
  VatbakePiece piece = vatbake_unity_piece(Pieces.tex, Grid, Kind, Lookups);
  Index = piece.index;
  Pivot = piece.pivot;
  ReleaseFrame = piece.release_frame;
}

#endif
