// Calls the kit's nodes as Shader Graph would.
#include "urp.hlsl"
#include "vatbake_graph.hlsl"
Texture2D data;
float4 main(float4 v : POSITION) : SV_POSITION {
  UnityTexture2D map = {data};
  float index, release;
  float3 pivot, position, normal, tangent;
  VatbakePiece_float(map, v, v.xy, v, index, pivot, release);
  VatbakePlay_float(map, map, map, map, v, v.xy, v, v.xyz, v.xyz, v.xyz, v, index, release, 0.0, v, v.x, 1.0, v.y,
                    pivot, v.xy, position, normal, tangent);
  return float4(position + normal + tangent, 1.0);
}
