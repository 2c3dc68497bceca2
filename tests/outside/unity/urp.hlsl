// The names that the kit takes from URP, with their types. The bodies mean nothing.
#ifndef URP_DECLARATIONS
#define URP_DECLARATIONS

#include "engine.hlsl"

#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_FLOAT(name) Texture2D name
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D(name, state, uv) name.Sample(state, uv)
#define FRONT_FACE_TYPE bool
#define FRONT_FACE_SEMANTIC SV_IsFrontFace
#define IS_FRONT_VFACE(face, front, back) ((face) ? (front) : (back))
#define UNITY_NEAR_CLIP_VALUE 1.0
#define UNITY_PREV_MATRIX_M fake_matrix

float4x4 fake_matrix, _NonJitteredViewProjMatrix, _PrevViewProjMatrix;
float4 unity_MotionVectorsParams;

struct UnityTexture2D { Texture2D tex; };
struct VertexPositionInputs { float3 positionWS; float4 positionCS; };
struct SurfaceData { half3 albedo, emission; half metallic, smoothness, occlusion, alpha; };
struct InputData {
  float3 positionWS;
  half3 normalWS, viewDirectionWS, vertexLighting, bakedGI;
  float4 shadowCoord;
  half4 shadowMask;
  half fogCoord;
  float2 normalizedScreenSpaceUV;
};

float4x4 GetObjectToWorldMatrix() { return fake_matrix; }
float GetOddNegativeScale() { return 1.0; }
float3 GetCameraRelativePositionWS(float3 position) { return position; }
float3 TransformObjectToWorld(float3 position) { return position; }
float3 TransformObjectToWorldDir(float3 direction) { return direction; }
float3 TransformObjectToWorldNormal(float3 normal) { return normal; }
float4 TransformObjectToHClip(float3 position) { return position.xyzz; }
float4 TransformWorldToHClip(float3 position) { return position.xyzz; }
VertexPositionInputs GetVertexPositionInputs(float3 position) { return (VertexPositionInputs)0; }
half3 GetWorldSpaceNormalizeViewDir(float3 position) { return position; }
float2 GetNormalizedScreenSpaceUV(float4 position) { return position.xy; }
float4 GetShadowCoord(VertexPositionInputs place) { return place.positionCS; }
float3 ApplyShadowBias(float3 position, float3 normal, float3 light) { return position; }
half3 VertexLighting(float3 position, half3 normal) { return normal; }
half3 SampleSH(half3 normal) { return normal; }
half4 UniversalFragmentPBR(InputData lighting, SurfaceData surface) { return surface.albedo.rgbb; }
half InitializeInputDataFog(float4 position, half factor) { return factor; }
half3 MixFog(half3 color, half factor) { return color; }
float2 PackNormalOctQuadEncode(float3 normal) { return normal.xy; }
float3 PackFloat2To888(float2 value) { return value.xyy; }

#endif
