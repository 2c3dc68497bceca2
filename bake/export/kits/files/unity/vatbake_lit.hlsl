// The passes of VatbakeLit.shader for URP.
// Written by vatbake. MIT licence.
#ifndef VATBAKE_LIT_HLSL
#define VATBAKE_LIT_HLSL

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
#include "vatbake_surface.hlsl"

// URP sets these while it draws a shadow map.
float3 _LightDirection;
float3 _LightPosition;

SurfaceData surface_of(Varyings input) {
  float4 color = clipped_color(input);
  Finish finish = finish_of(input);
  SurfaceData surface = (SurfaceData)0;
  surface.albedo = color.rgb;
  surface.alpha = color.a;
  surface.metallic = finish.metallic;
  surface.smoothness = finish.smoothness;
  surface.occlusion = finish.occlusion;
  surface.emission = finish.emission;
  return surface;
}

InputData lighting_of(Varyings input, float3 normal) {
  VertexPositionInputs place = GetVertexPositionInputs(input.position);
  InputData lighting = (InputData)0;
  lighting.positionWS = place.positionWS;
  lighting.normalWS = normal;
  lighting.viewDirectionWS = GetWorldSpaceNormalizeViewDir(place.positionWS);
  lighting.shadowCoord = GetShadowCoord(place);
  lighting.shadowMask = float4(1.0, 1.0, 1.0, 1.0);
  lighting.fogCoord = InitializeInputDataFog(float4(place.positionWS, 1.0), 0.0);
  lighting.vertexLighting = VertexLighting(place.positionWS, normal);
  lighting.bakedGI = SampleSH(normal);
  lighting.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(input.pos);
  return lighting;
}

float4 forward_fragment(Varyings input, FRONT_FACE_TYPE face : FRONT_FACE_SEMANTIC) : SV_Target {
  SurfaceData surface = surface_of(input);
  InputData lighting = lighting_of(input, shading_normal(input, IS_FRONT_VFACE(face, true, false)));
  half4 color = UniversalFragmentPBR(lighting, surface);
  return float4(MixFog(color.rgb, lighting.fogCoord), surface.alpha);
}

Varyings shadow_vertex(Attributes input) {
  Varyings output = surface_vertex(input);
  float3 world = TransformObjectToWorld(output.position);
#ifdef _CASTING_PUNCTUAL_LIGHT_SHADOW
  float3 to_light = normalize(_LightPosition - world);
#else
  float3 to_light = _LightDirection;
#endif
  output.pos = TransformWorldToHClip(ApplyShadowBias(world, output.normal, to_light));
  // A caster in front of the near plane is flattened onto it, so that it still casts.
  float near_plane = UNITY_NEAR_CLIP_VALUE * output.pos.w;
#if UNITY_REVERSED_Z
  output.pos.z = min(output.pos.z, near_plane);
#else
  output.pos.z = max(output.pos.z, near_plane);
#endif
  return output;
}

float4 normals_fragment(Varyings input, FRONT_FACE_TYPE face : FRONT_FACE_SEMANTIC) : SV_Target {
  clipped_color(input);
  float3 normal = shading_normal(input, IS_FRONT_VFACE(face, true, false));
#ifdef _GBUFFER_NORMALS_OCT
  normal = PackFloat2To888(saturate(0.5 + 0.5 * PackNormalOctQuadEncode(normal)));
#endif
  return float4(normal, 0.0);
}

#ifdef VATBAKE_MOTION_PASS
Varyings motion_vertex(Attributes input) {
  Varyings output = surface_vertex(input);
  float4 world_now = float4(TransformObjectToWorld(output.position), 1.0);
  output.now = mul(_NonJitteredViewProjMatrix, world_now);
  output.before = mul(_PrevViewProjMatrix, world_before(input, UNITY_PREV_MATRIX_M));
  return output;
}

float4 motion_fragment(Varyings input) : SV_Target {
  float2 moved = motion_of(input);
  bool wanted = unity_MotionVectorsParams.y != 0.0;  // not a renderer's Force No Motion
  return float4(wanted ? moved : float2(0.0, 0.0), 0.0, 0.0);
}
#endif

#endif
