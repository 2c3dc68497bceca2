// The names that the kit takes from the built-in pipeline's .cginc files, with their types. The
// bodies mean nothing, but the macros read the variables and members that Unity's read.
#ifndef BUILTIN_DECLARATIONS
#define BUILTIN_DECLARATIONS

#include "engine.hlsl"

#define UNITY_DECLARE_TEX2D_NOSAMPLER_FLOAT(name) Texture2D name
#define UNITY_LIGHTING_COORDS(a, b) \
  float3 _LightCoord : TEXCOORD##a; float4 _ShadowCoord : TEXCOORD##b;
#define UNITY_TRANSFER_LIGHTING(to, uv) \
  to._LightCoord = mul(unity_ObjectToWorld, v.vertex).xyz; to._ShadowCoord = to.pos + uv.xyxy;
#define UNITY_LIGHT_ATTENUATION(name, from, world) \
  float3 lightCoord = world + from._LightCoord; half shadow = from._ShadowCoord.x; \
  half name = lightCoord.x * shadow;
#ifdef FOG_LINEAR
#define UNITY_FOG_COORDS(a) float fogCoord : TEXCOORD##a;
#define UNITY_TRANSFER_FOG(to, place) to.fogCoord = (place).z
#define UNITY_APPLY_FOG(coord, color) color.rgb *= coord
#else
#define UNITY_FOG_COORDS(a)
#define UNITY_TRANSFER_FOG(to, place)
#define UNITY_APPLY_FOG(coord, color)
#endif

float4x4 unity_ObjectToWorld;
float4 unity_WorldTransformParams, _LightColor0, unity_LightColor[8];
float4 unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0, unity_4LightAtten0;
float4 unity_SpecCube0_HDR, unity_SpecCube0_BoxMin, unity_SpecCube0_BoxMax;
float4 unity_SpecCube1_HDR, unity_SpecCube1_BoxMin, unity_SpecCube1_BoxMax;
float4 unity_SpecCube0_ProbePosition, unity_SpecCube1_ProbePosition;
static int unity_StereoEyeIndex;

struct UnityLight { half3 color, dir; };
struct UnityIndirect { half3 diffuse, specular; };
struct UnityGI { UnityLight light; UnityIndirect indirect; };
struct UnityGIInput {
  UnityLight light;
  float3 worldPos;
  half3 worldViewDir, ambient;
  half atten;
#if defined(UNITY_SPECCUBE_BLENDING) || defined(UNITY_SPECCUBE_BOX_PROJECTION)
  float4 boxMin[2];
#endif
#ifdef UNITY_SPECCUBE_BOX_PROJECTION
  float4 boxMax[2], probePosition[2];
#endif
  float4 probeHDR[2];
};
struct SurfaceOutputStandard {
  half3 Albedo, Emission;
  float3 Normal;
  half Metallic, Smoothness, Occlusion, Alpha;
};

float4 UnityObjectToClipPos(float3 position) { return position.xyzz; }
float3 UnityObjectToWorldDir(float3 direction) { return direction; }
float3 UnityObjectToWorldNormal(float3 normal) { return normal; }
float3 UnityWorldSpaceViewDir(float3 position) { return position; }
float3 UnityWorldSpaceLightDir(float3 position) { return position; }
float3 Unity_SafeNormalize(float3 direction) { return direction; }
float4 UnityClipSpaceShadowCasterPos(float4 vertex, float3 normal) { return vertex; }
float4 UnityApplyLinearShadowBias(float4 position) { return position; }
half3 ShadeSHPerVertex(half3 normal, half3 ambient) { return ambient; }
float3 Shade4PointLights(float4 x, float4 y, float4 z, float3 color0, float3 color1, float3 color2,
                         float3 color3, float4 falloff, float3 position, float3 normal) {
  return color0;
}
void LightingStandard_GI(SurfaceOutputStandard surface, UnityGIInput data, inout UnityGI gi) {
  gi.light = data.light;
}
half4 LightingStandard(SurfaceOutputStandard surface, float3 view, UnityGI gi) {
  return half4(surface.Albedo * gi.light.color, surface.Alpha);
}

#endif
