// What VatbakeLit.shader does in every pipeline: it moves the vertex and samples the maps.
// It uses URP's names, which vatbake_builtin.hlsl defines for the built-in pipeline.
// Written by vatbake. MIT licence.
#ifndef VATBAKE_SURFACE_HLSL
#define VATBAKE_SURFACE_HLSL

#include "vatbake_unity.hlsl"

// Define this first, in a copy of the shader, to give each VatbakePiece its own time.
#ifndef VATBAKE_PIECE_TIME
#define VATBAKE_PIECE_TIME(seconds, piece) (seconds)
#endif

#ifndef VATBAKE_MORE_VARYINGS
#define VATBAKE_MORE_VARYINGS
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
TEXTURE2D(_OcclusionMap);
SAMPLER(sampler_BaseMap);
SAMPLER(sampler_BumpMap);
SAMPLER(sampler_EmissionMap);
SAMPLER(sampler_MetallicRoughnessMap);
SAMPLER(sampler_OcclusionMap);

CBUFFER_START(UnityPerMaterial)
  float4 _VatbakeGrid;
  float4 _VatbakeKind;
  float4 _BaseMap_ST;
  float4 _BaseMapU;
  float4 _BaseMapV;
  float4 _BumpMapU;
  float4 _BumpMapV;
  float4 _EmissionMapU;
  float4 _EmissionMapV;
  float4 _MetallicRoughnessMapU;
  float4 _MetallicRoughnessMapV;
  float4 _OcclusionMapU;
  float4 _OcclusionMapV;
  float4 _BaseColor;
  float4 _EmissionColor;
  float _EmissionStrength;
  float _Metallic;
  float _Roughness;
  float _BumpScale;
  float _OcclusionStrength;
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
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakeSpeed)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakeStartTime)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakeDelay)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakeMode)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakeNextTime)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakePreviousNextTime)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakeNextMode)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakeFade)
  UNITY_DEFINE_INSTANCED_PROP(float, _VatbakePreviousFade)
UNITY_INSTANCING_BUFFER_END(VatbakePlayback)
#define PLAYBACK(name) UNITY_ACCESS_INSTANCED_PROP(VatbakePlayback, name)

struct Attributes {
  float3 position : POSITION;
  float3 normal : NORMAL;
  float4 tangent : TANGENT;
  float4 color : COLOR;
  float2 uv : TEXCOORD0;
  float2 lookup : TEXCOORD1;
  float2 uv2 : TEXCOORD2;  // in bone mode, the rest of the lookup
  float2 uv3 : TEXCOORD3;
  UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings {
  float4 pos : SV_POSITION;  // the built-in pipeline's macros need this name
  float2 uv : TEXCOORD0;
  float4 more_uvs : TEXCOORD1;  // sets 2 and 3
  float4 tint : TEXCOORD2;
  float3 position : TEXCOORD3;  // object space
  float3 normal : TEXCOORD4;    // world space
  float4 tangent : TEXCOORD5;   // world space; w is the bitangent's sign
#ifdef VATBAKE_MOTION_PASS
  float4 now : TEXCOORD6;  // clip space, without jitter
  float4 before : TEXCOORD7;
#else
  VATBAKE_MORE_VARYINGS
#endif
  UNITY_VERTEX_INPUT_INSTANCE_ID
  UNITY_VERTEX_OUTPUT_STEREO
};

struct Finish {
  float metallic;
  float smoothness;
  float occlusion;
  float3 emission;
};

// `seconds` is for the clip and the next clip. `clock` is the engine's time.
VatbakeVertex play(Attributes input, float2 seconds, float clock, float fade,
                   float4x4 object_to_world, float3 rewind_point) {
  seconds += PLAYBACK(_VatbakeSpeed) * max(clock - PLAYBACK(_VatbakeStartTime), 0.0);
  float4 lookups = float4(input.lookup, input.uv2);
  VatbakePiece piece = vatbake_unity_piece(_VatbakePieces, _VatbakeGrid, _VatbakeKind.xy, lookups);
  return vatbake_unity(_VatbakePositions, _VatbakeRotations, _VatbakePieces, _VatbakeScales,
                       _VatbakeGrid, _VatbakeKind.xy, lookups,
                       input.position, input.normal, input.tangent.xyz,
                       PLAYBACK(_VatbakeClip), VATBAKE_PIECE_TIME(seconds.x, piece),
                       PLAYBACK(_VatbakeDelay), PLAYBACK(_VatbakeMode),
                       PLAYBACK(_VatbakeNextClip), VATBAKE_PIECE_TIME(seconds.y, piece),
                       PLAYBACK(_VatbakeNextMode), fade,
                       object_to_world, rewind_point, PLAYBACK(_VatbakeRewindRange).xy);
}

VatbakeVertex play_now(Attributes input) {
  return play(input, float2(PLAYBACK(_VatbakeTime), PLAYBACK(_VatbakeNextTime)), _Time.y,
              PLAYBACK(_VatbakeFade), GetObjectToWorldMatrix(), PLAYBACK(_VatbakeRewindPoint).xyz);
}

// Where the vertex was in the world a frame ago. A material that plays by itself has no script to
// give it the previous times.
float4 world_before(Attributes input, float4x4 object_to_world) {
  float2 seconds = PLAYBACK(_VatbakeSpeed) != 0.0
                       ? float2(PLAYBACK(_VatbakeTime), PLAYBACK(_VatbakeNextTime))
                       : float2(PLAYBACK(_VatbakePreviousTime), PLAYBACK(_VatbakePreviousNextTime));
  VatbakeVertex played = play(input, seconds, _Time.y - unity_DeltaTime.x,
                              PLAYBACK(_VatbakePreviousFade), object_to_world,
                              PLAYBACK(_VatbakePreviousRewindPoint).xyz);
  return mul(object_to_world, float4(played.position, 1.0));
}

Varyings surface_vertex(Attributes input) {
  Varyings output = (Varyings)0;
  UNITY_SETUP_INSTANCE_ID(input);
  UNITY_TRANSFER_INSTANCE_ID(input, output);
  UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);

  VatbakeVertex played = play_now(input);
  output.pos = TransformObjectToHClip(played.position);
  output.uv = input.uv;
  output.more_uvs = float4(input.uv2, input.uv3);
  output.tint = _VertexColors > 0.5 ? _BaseColor * input.color : _BaseColor;
  output.position = played.position;
  output.normal = TransformObjectToWorldNormal(played.normal);
  output.tangent.xyz = TransformObjectToWorldDir(played.tangent);
  output.tangent.w = input.tangent.w * GetOddNegativeScale();
  return output;
}

// `u` and `v` are the rows of a map's transform, and u.w is its UV set. While v.w is 0, the map
// follows the base map's tiling instead.
float2 map_uv(Varyings input, float4 u, float4 v) {
  float3 uv = float3(u.w > 2.5 ? input.more_uvs.zw : u.w > 1.5 ? input.more_uvs.xy : input.uv, 1.0);
  return v.w > 0.5 ? float2(dot(u.xyz, uv), dot(v.xyz, uv))
                   : input.uv * _BaseMap_ST.xy + _BaseMap_ST.zw;
}
#define SAMPLE_MAP(map, input) SAMPLE_TEXTURE2D(map, sampler##map, map_uv(input, map##U, map##V))

// Every pass starts with this, so that all cut the same holes.
float4 clipped_color(Varyings input) {
  UNITY_SETUP_INSTANCE_ID(input);
  UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
  float4 color = input.tint * SAMPLE_MAP(_BaseMap, input);
#ifdef _ALPHATEST_ON
  clip(color.a - _Cutoff);
#endif
#ifndef _SURFACE_TYPE_TRANSPARENT
  color.a = 1.0;
#endif
  return color;
}

float3 shading_normal(Varyings input, bool front) {
  float3 normal = input.normal;
#ifdef _NORMALMAP
  float3 bump = UnpackNormal(SAMPLE_MAP(_BumpMap, input));
#ifdef VATBAKE_HAS_BUMP_SCALE  // in a user's copy of an older shader, it would read as 0
  bump.xy *= _BumpScale;
#endif
  float3 bitangent = input.tangent.w * cross(normal, input.tangent.xyz);
  normal = bump.x * input.tangent.xyz + bump.y * bitangent + bump.z * normal;
#endif
  return normalize(front ? normal : -normal);
}

Finish finish_of(Varyings input) {
  float4 texel = SAMPLE_MAP(_MetallicRoughnessMap, input);
  Finish finish;
  finish.metallic = _Metallic * texel.b;
  finish.smoothness = 1.0 - _Roughness * texel.g;
  finish.occlusion = lerp(1.0, SAMPLE_MAP(_OcclusionMap, input).r, _OcclusionStrength);
  finish.emission = _EmissionStrength * _EmissionColor.rgb * SAMPLE_MAP(_EmissionMap, input).rgb;
  return finish;
}

float4 depth_fragment(Varyings input) : SV_Target {
  clipped_color(input);
  return float4(input.pos.z, 0.0, 0.0, 0.0);
}

#ifdef VATBAKE_MOTION_PASS
// How far the surface has moved since the last frame, in screen UVs.
float2 motion_of(Varyings input) {
  clipped_color(input);
  float2 moved = 0.5 * (input.now.xy / input.now.w - input.before.xy / input.before.w);
#if UNITY_UV_STARTS_AT_TOP
  moved.y = -moved.y;
#endif
  return moved;
}
#endif

#endif
