// The passes of VatbakeLit.shader.
// Written by vatbake. MIT licence.
#ifndef VATBAKE_LIT_HLSL
#define VATBAKE_LIT_HLSL

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
#include "vatbake_unity.hlsl"

// Define this first, in a copy of the shader, to give each VatbakePiece its own time.
#ifndef VATBAKE_PIECE_TIME
#define VATBAKE_PIECE_TIME(seconds, piece) (seconds)
#endif

// A plain TEXTURE2D may be read at half precision on a phone.
TEXTURE2D_FLOAT(_VatbakePositions);
TEXTURE2D_FLOAT(_VatbakeRotations);
TEXTURE2D_FLOAT(_VatbakePieces);
TEXTURE2D_FLOAT(_VatbakeScales);

TEXTURE2D(_BaseMap);
TEXTURE2D(_BumpMap);
TEXTURE2D(_EmissionMap);
TEXTURE2D(_MetallicRoughnessMap);
SAMPLER(sampler_BaseMap);
SAMPLER(sampler_BumpMap);
SAMPLER(sampler_EmissionMap);
SAMPLER(sampler_MetallicRoughnessMap);

CBUFFER_START(UnityPerMaterial)
  float4 _VatbakeGrid;
  float4 _VatbakeKind;
  float4 _BaseMap_ST;
  float4 _BaseColor;
  float4 _EmissionColor;
  float _EmissionStrength;
  float _Metallic;
  float _Roughness;
  float _VertexColors;
  float _Cutoff;
CBUFFER_END

// Keeping these out of UnityPerMaterial turns the SRP Batcher off, which lets instancing run.
UNITY_INSTANCING_BUFFER_START(VatbakePlayback)
  UNITY_DEFINE_INSTANCED_PROP(float4, _VatbakeClip)
  UNITY_DEFINE_INSTANCED_PROP(float4, _VatbakeNextClip)
  UNITY_DEFINE_INSTANCED_PROP(float4, _VatbakeRewindPoint)
  UNITY_DEFINE_INSTANCED_PROP(float4, _VatbakePreviousRewindPoint)
  UNITY_DEFINE_INSTANCED_PROP(float4, _VatbakeRewindRange)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakeTime)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakePreviousTime)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakeDelay)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakeMode)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakeNextTime)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakePreviousNextTime)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakeNextMode)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakeFade)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakePreviousFade)
UNITY_INSTANCING_BUFFER_END(VatbakePlayback)
#define PLAYBACK(name) UNITY_ACCESS_INSTANCED_PROP(VatbakePlayback, name)

// URP sets these while it draws a shadow map.
float3 _LightDirection;
float3 _LightPosition;

struct Attributes {
  float3 position : POSITION;
  float3 normal : NORMAL;
  float4 tangent : TANGENT;
  float4 color : COLOR;
  float2 uv : TEXCOORD0;
  float2 lookup : TEXCOORD1;
  float2 more_bones : TEXCOORD2;
  UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings {
  float4 screen : SV_POSITION;
  float2 uv : TEXCOORD0;
  float4 tint : TEXCOORD1;
  float3 position : TEXCOORD2;  // object space
  float3 normal : TEXCOORD3;    // world space
  float4 tangent : TEXCOORD4;   // world space; w is the bitangent's sign
#ifdef VATBAKE_MOTION_PASS
  float4 now : TEXCOORD5;  // clip space, without jitter
  float4 before : TEXCOORD6;
#endif
  UNITY_VERTEX_INPUT_INSTANCE_ID
  UNITY_VERTEX_OUTPUT_STEREO
};

VatbakeVertex play(Attributes input, float seconds, float next_seconds, float fade,
                   float4x4 object_to_world, float3 rewind_point) {
  float4 lookups = float4(input.lookup, input.more_bones);
  VatbakePiece piece = vatbake_unity_piece(_VatbakePieces, _VatbakeGrid, _VatbakeKind.xy, lookups);
  return vatbake_unity(_VatbakePositions, _VatbakeRotations, _VatbakePieces, _VatbakeScales,
                       _VatbakeGrid, _VatbakeKind.xy, lookups,
                       input.position, input.normal, input.tangent.xyz,
                       PLAYBACK(_VatbakeClip), VATBAKE_PIECE_TIME(seconds, piece),
                       PLAYBACK(_VatbakeDelay), PLAYBACK(_VatbakeMode),
                       PLAYBACK(_VatbakeNextClip), VATBAKE_PIECE_TIME(next_seconds, piece),
                       PLAYBACK(_VatbakeNextMode), fade,
                       object_to_world, rewind_point, PLAYBACK(_VatbakeRewindRange).xy);
}

Varyings surface_vertex(Attributes input) {
  Varyings output = (Varyings)0;
  UNITY_SETUP_INSTANCE_ID(input);
  UNITY_TRANSFER_INSTANCE_ID(input, output);
  UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);

  VatbakeVertex played = play(input, PLAYBACK(_VatbakeTime), PLAYBACK(_VatbakeNextTime),
                              PLAYBACK(_VatbakeFade), GetObjectToWorldMatrix(),
                              PLAYBACK(_VatbakeRewindPoint).xyz);
  output.screen = TransformObjectToHClip(played.position);
  output.uv = input.uv * _BaseMap_ST.xy + _BaseMap_ST.zw;
  output.tint = _VertexColors > 0.5 ? _BaseColor * input.color : _BaseColor;
  output.position = played.position;
  output.normal = TransformObjectToWorldNormal(played.normal);
  output.tangent.xyz = TransformObjectToWorldDir(played.tangent);
  output.tangent.w = input.tangent.w * GetOddNegativeScale();
  return output;
}

// Every pass starts with this, so that all cut the same holes.
float4 clipped_color(Varyings input) {
  UNITY_SETUP_INSTANCE_ID(input);
  UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
  float4 color = input.tint * SAMPLE_TEXTURE2D(_BaseMap, sampler_BaseMap, input.uv);
#ifdef _ALPHATEST_ON
  clip(color.a - _Cutoff);
#endif
  return color;
}

float3 shading_normal(Varyings input, bool front) {
  float3 normal = input.normal;
#ifdef _NORMALMAP
  float3 bump = UnpackNormal(SAMPLE_TEXTURE2D(_BumpMap, sampler_BumpMap, input.uv));
  float3 bitangent = input.tangent.w * cross(normal, input.tangent.xyz);
  normal = bump.x * input.tangent.xyz + bump.y * bitangent + bump.z * normal;
#endif
  return normalize(front ? normal : -normal);
}

SurfaceData surface_of(float4 color, float2 uv) {
  float4 finish = SAMPLE_TEXTURE2D(_MetallicRoughnessMap, sampler_MetallicRoughnessMap, uv);
  float4 glow = SAMPLE_TEXTURE2D(_EmissionMap, sampler_EmissionMap, uv);
  SurfaceData surface = (SurfaceData)0;
  surface.albedo = color.rgb;
  surface.metallic = _Metallic * finish.b;
  surface.smoothness = 1.0 - _Roughness * finish.g;
  surface.emission = _EmissionStrength * _EmissionColor.rgb * glow.rgb;
  surface.occlusion = 1.0;
#ifdef _SURFACE_TYPE_TRANSPARENT
  surface.alpha = color.a;
#else
  surface.alpha = 1.0;
#endif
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
  lighting.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(input.screen);
  return lighting;
}

float4 forward_fragment(Varyings input, FRONT_FACE_TYPE face : FRONT_FACE_SEMANTIC) : SV_Target {
  SurfaceData surface = surface_of(clipped_color(input), input.uv);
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
  output.screen = TransformWorldToHClip(ApplyShadowBias(world, output.normal, to_light));
  // A caster in front of the near plane is flattened onto it, so that it still casts.
  float near_plane = UNITY_NEAR_CLIP_VALUE * output.screen.w;
#if UNITY_REVERSED_Z
  output.screen.z = min(output.screen.z, near_plane);
#else
  output.screen.z = max(output.screen.z, near_plane);
#endif
  return output;
}

float4 depth_fragment(Varyings input) : SV_Target {
  clipped_color(input);
  return float4(input.screen.z, 0.0, 0.0, 0.0);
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
  VatbakeVertex before = play(input, PLAYBACK(_VatbakePreviousTime),
                              PLAYBACK(_VatbakePreviousNextTime), PLAYBACK(_VatbakePreviousFade),
                              UNITY_PREV_MATRIX_M, PLAYBACK(_VatbakePreviousRewindPoint).xyz);
  float4 world_now = float4(TransformObjectToWorld(output.position), 1.0);
  float4 world_before = mul(UNITY_PREV_MATRIX_M, float4(before.position, 1.0));
  output.now = mul(_NonJitteredViewProjMatrix, world_now);
  output.before = mul(_PrevViewProjMatrix, world_before);
  return output;
}

// How far the surface has moved since the last frame, in screen UVs.
float4 motion_fragment(Varyings input) : SV_Target {
  clipped_color(input);
  float2 moved = 0.5 * (input.now.xy / input.now.w - input.before.xy / input.before.w);
#if UNITY_UV_STARTS_AT_TOP
  moved.y = -moved.y;
#endif
  bool wanted = unity_MotionVectorsParams.y != 0.0;  // not a renderer's Force No Motion
  return float4(wanted ? moved : float2(0.0, 0.0), 0.0, 0.0);
}
#endif

#endif
