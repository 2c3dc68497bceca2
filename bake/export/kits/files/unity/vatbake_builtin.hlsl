// The passes of VatbakeLit.shader for the built-in pipeline. They light it as Standard is lit.
// Written by vatbake. MIT licence.
#ifndef VATBAKE_BUILTIN_HLSL
#define VATBAKE_BUILTIN_HLSL

#include "UnityCG.cginc"

#ifdef VATBAKE_LIGHT_PASS
#include "UnityPBSLighting.cginc"
#include "AutoLight.cginc"
#define VATBAKE_MORE_VARYINGS \
  float3 ambient : TEXCOORD6; UNITY_LIGHTING_COORDS(7, 8) UNITY_FOG_COORDS(9)
#endif

#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_FLOAT(name) UNITY_DECLARE_TEX2D_NOSAMPLER_FLOAT(name)
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D(name, state, uv) name.Sample(state, uv)
#define GetObjectToWorldMatrix() unity_ObjectToWorld
#define GetOddNegativeScale() unity_WorldTransformParams.w
#define TransformObjectToHClip UnityObjectToClipPos
#define TransformObjectToWorldDir UnityObjectToWorldDir
#define TransformObjectToWorldNormal UnityObjectToWorldNormal
#include "vatbake_surface.hlsl"

float4 world_of(Varyings input) {
  return mul(unity_ObjectToWorld, float4(input.position, 1.0));
}

#ifdef VATBAKE_LIGHT_PASS
struct MovedVertex {
  float4 vertex;
};

Varyings light_vertex(Attributes input) {
  Varyings output = surface_vertex(input);
#ifdef VERTEXLIGHT_ON
  output.ambient = Shade4PointLights(
      unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0, unity_LightColor[0].rgb,
      unity_LightColor[1].rgb, unity_LightColor[2].rgb, unity_LightColor[3].rgb,
      unity_4LightAtten0, world_of(output).xyz, output.normal);
#endif
#if UNITY_SHOULD_SAMPLE_SH
  output.ambient = ShadeSHPerVertex(output.normal, output.ambient);
#endif
  MovedVertex v;  // the next macro reads v.vertex
  v.vertex = float4(output.position, 1.0);
  UNITY_TRANSFER_LIGHTING(output, input.uv);
  UNITY_TRANSFER_FOG(output, output.pos);
  return output;
}

SurfaceOutputStandard surface_of(Varyings input, bool front) {
  float4 color = clipped_color(input);
  Finish finish = finish_of(input);
  SurfaceOutputStandard surface = (SurfaceOutputStandard)0;
  surface.Albedo = color.rgb;
  surface.Alpha = color.a;
  surface.Normal = shading_normal(input, front);
  surface.Metallic = finish.metallic;
  surface.Smoothness = finish.smoothness;
  surface.Occlusion = finish.occlusion;
  surface.Emission = finish.emission;
  return surface;
}

// With the reflection probes, and without the light.
UnityGIInput surroundings_of(Varyings input) {
  UnityGIInput around = (UnityGIInput)0;
  around.worldPos = world_of(input).xyz;
  around.worldViewDir = normalize(UnityWorldSpaceViewDir(around.worldPos));
  around.ambient = input.ambient;
  around.probeHDR[0] = unity_SpecCube0_HDR;
  around.probeHDR[1] = unity_SpecCube1_HDR;
#if defined(UNITY_SPECCUBE_BLENDING) || defined(UNITY_SPECCUBE_BOX_PROJECTION)
  around.boxMin[0] = unity_SpecCube0_BoxMin;
#endif
#ifdef UNITY_SPECCUBE_BOX_PROJECTION
  around.boxMin[1] = unity_SpecCube1_BoxMin;
  around.boxMax[0] = unity_SpecCube0_BoxMax;
  around.boxMax[1] = unity_SpecCube1_BoxMax;
  around.probePosition[0] = unity_SpecCube0_ProbePosition;
  around.probePosition[1] = unity_SpecCube1_ProbePosition;
#endif
  return around;
}

// The base pass draws the main light, indirect light and emission. Each further light adds a pass.
float4 light_fragment(Varyings input, bool front : SV_IsFrontFace) : SV_Target {
  SurfaceOutputStandard surface = surface_of(input, front);
  UnityGIInput around = surroundings_of(input);
  float3 world = around.worldPos;
  UNITY_LIGHT_ATTENUATION(attenuation, input, world)
  around.atten = attenuation;
  around.light.color = _LightColor0.rgb;
  around.light.dir = Unity_SafeNormalize(UnityWorldSpaceLightDir(world));

  UnityGI lighting = (UnityGI)0;
#ifdef UNITY_PASS_FORWARDADD
  lighting.light = around.light;
  lighting.light.color *= attenuation;
  surface.Emission = 0.0;
#else
  LightingStandard_GI(surface, around, lighting);
#endif
  float4 color = LightingStandard(surface, around.worldViewDir, lighting);
  color.rgb += surface.Emission;
  UNITY_APPLY_FOG(input.fogCoord, color);
  return color;
}
#endif

// This pass also draws the camera's depth texture.
Varyings shadow_vertex(Attributes input) {
  Varyings output = surface_vertex(input);
  VatbakeVertex played = play_now(input);
  output.pos = UnityApplyLinearShadowBias(
      UnityClipSpaceShadowCasterPos(float4(played.position, 1.0), played.normal));
  return output;
}

#ifdef VATBAKE_MOTION_PASS
// Unity sets these, but no include file declares them.
#ifdef USING_STEREO_MATRICES
float4x4 _StereoNonJitteredVP[2];
float4x4 _StereoPreviousVP[2];
#define _NonJitteredVP _StereoNonJitteredVP[unity_StereoEyeIndex]
#define _PreviousVP _StereoPreviousVP[unity_StereoEyeIndex]
#else
float4x4 _NonJitteredVP;
float4x4 _PreviousVP;
#endif
float4x4 _PreviousM;
bool _ForceNoMotion;
float _MotionVectorDepthBias;

Varyings motion_vertex(Attributes input) {
  Varyings output = surface_vertex(input);
#ifdef UNITY_REVERSED_Z
  output.pos.z -= _MotionVectorDepthBias * output.pos.w;
#else
  output.pos.z += _MotionVectorDepthBias * output.pos.w;
#endif
  output.now = mul(_NonJitteredVP, world_of(output));
  output.before = mul(_PreviousVP, world_before(input, _PreviousM));
  return output;
}

float4 motion_fragment(Varyings input) : SV_Target {
  float4 moved = float4(motion_of(input), 0.0, 1.0);
  return _ForceNoMotion ? float4(0.0, 0.0, 0.0, 0.0) : moved;
}
#endif

#endif
