// A lit shader that plays a bake, in URP and in the built-in pipeline. Its surface follows glTF's
// metallic-roughness model.
// Written by vatbake. MIT licence.
Shader "vatbake/Lit" {
  Properties {
    [Header(Playback)]
    _VatbakeClip("Clip", Vector) = (0, 1, 30, 0)
    _VatbakeTime("Time", Float) = 0
    _VatbakePreviousTime("Previous time", Float) = 0
    _VatbakeSpeed("Speed, to play by itself", Float) = 0
    _VatbakeStartTime("Start time", Float) = 0
    _VatbakeDelay("Delay", Float) = 0
    [Enum(Once, 0, Loop, 1, PingPong, 2, Reverse, 3)] _VatbakeMode("Mode", Float) = 0
    _VatbakeRewindPoint("Rewind point", Vector) = (0, 0, 0, 0)
    _VatbakePreviousRewindPoint("Previous rewind point", Vector) = (0, 0, 0, 0)
    _VatbakeRewindRange("Rewind near and far", Vector) = (0, 0, 0, 0)

    [Header(Fade)]
    _VatbakeNextClip("Next clip", Vector) = (0, 1, 30, 0)
    _VatbakeNextTime("Next clip time", Float) = 0
    _VatbakePreviousNextTime("Previous next clip time", Float) = 0
    [Enum(Once, 0, Loop, 1, PingPong, 2, Reverse, 3)] _VatbakeNextMode("Next clip mode", Float) = 0
    _VatbakeFade("Fade", Range(0, 1)) = 0
    _VatbakePreviousFade("Previous fade", Range(0, 1)) = 0

    [Header(Bake)]
    [NoScaleOffset] _VatbakePositions("Positions", 2D) = "black" {}
    [NoScaleOffset] _VatbakeRotations("Rotations", 2D) = "black" {}
    [NoScaleOffset] _VatbakePieces("Pieces", 2D) = "black" {}
    [NoScaleOffset] _VatbakeScales("Scales", 2D) = "black" {}
    _VatbakeGrid("Grid", Vector) = (1, 1, 0, 1)
    _VatbakeKind("Kind", Vector) = (0, 0, 0, 0)

    [Header(Surface)]
    [MainColor] _BaseColor("Base color", Color) = (1, 1, 1, 1)
    [MainTexture] _BaseMap("Base color map", 2D) = "white" {}
    [ToggleUI] _VertexColors("Use vertex colors", Float) = 0
    _Metallic("Metallic", Range(0, 1)) = 0
    _Roughness("Roughness", Range(0, 1)) = 1
    [NoScaleOffset] _MetallicRoughnessMap("Roughness in G, metallic in B", 2D) = "white" {}
    [Toggle(_NORMALMAP)] _UseBumpMap("Use normal map", Float) = 0
    [NoScaleOffset] [Normal] _BumpMap("Normal map", 2D) = "bump" {}
    _BumpScale("Normal scale", Float) = 1
    [NoScaleOffset] _OcclusionMap("Occlusion in R", 2D) = "white" {}
    _OcclusionStrength("Occlusion strength", Range(0, 1)) = 1
    _EmissionColor("Emission", Color) = (0, 0, 0, 1)
    _EmissionStrength("Emission strength", Float) = 1
    [NoScaleOffset] _EmissionMap("Emission map", 2D) = "white" {}
    [Toggle(_ALPHATEST_ON)] _AlphaClip("Alpha clipping", Float) = 0
    _Cutoff("Alpha cutoff", Range(0, 1)) = 0.5
    [Enum(UnityEngine.Rendering.CullMode)] _Cull("Cull", Float) = 2
    [HideInInspector] _SrcBlend("Source blend", Float) = 1
    [HideInInspector] _DstBlend("Destination blend", Float) = 0
    [HideInInspector] _ZWrite("Write depth", Float) = 1

    // See map_uv in vatbake_surface.hlsl.
    [Header(UV transforms)]
    _BaseMapU("Base color u", Vector) = (1, 0, 0, 0)
    _BaseMapV("Base color v", Vector) = (0, 1, 0, 0)
    _MetallicRoughnessMapU("Roughness u", Vector) = (1, 0, 0, 0)
    _MetallicRoughnessMapV("Roughness v", Vector) = (0, 1, 0, 0)
    _BumpMapU("Normal u", Vector) = (1, 0, 0, 0)
    _BumpMapV("Normal v", Vector) = (0, 1, 0, 0)
    _OcclusionMapU("Occlusion u", Vector) = (1, 0, 0, 0)
    _OcclusionMapV("Occlusion v", Vector) = (0, 1, 0, 0)
    _EmissionMapU("Emission u", Vector) = (1, 0, 0, 0)
    _EmissionMapV("Emission v", Vector) = (0, 1, 0, 0)
  }

  HLSLINCLUDE
  #pragma target 3.5
  #pragma shader_feature_local_fragment _ALPHATEST_ON
  #define VATBAKE_HAS_BUMP_SCALE
  ENDHLSL

  SubShader {
    PackageRequirements { "com.unity.render-pipelines.universal" }
    // Batching would move the vertices out of the space that the bake is in.
    Tags {
      "RenderPipeline" = "UniversalPipeline"
      "RenderType" = "Opaque"
      "DisableBatching" = "True"
    }
    Cull [_Cull]

    // With the two "Only" light modes, the deferred renderer draws this too.
    Pass {
      Name "Forward"
      Tags { "LightMode" = "UniversalForwardOnly" }
      Blend [_SrcBlend] [_DstBlend], One [_DstBlend]
      ZWrite [_ZWrite]

      HLSLPROGRAM
      #pragma vertex surface_vertex
      #pragma fragment forward_fragment
      #pragma multi_compile_instancing
      #pragma instancing_options renderinglayer
      #pragma shader_feature_local_fragment _NORMALMAP
      #pragma shader_feature_local_fragment _SURFACE_TYPE_TRANSPARENT
      #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
      #pragma multi_compile _ _ADDITIONAL_LIGHTS_VERTEX _ADDITIONAL_LIGHTS
      #pragma multi_compile _ _LIGHT_LAYERS
      #pragma multi_compile_fragment _ _ADDITIONAL_LIGHT_SHADOWS
      #pragma multi_compile_fragment _ _SHADOWS_SOFT _SHADOWS_SOFT_LOW _SHADOWS_SOFT_MEDIUM _SHADOWS_SOFT_HIGH
      #pragma multi_compile_fragment _ _REFLECTION_PROBE_BLENDING
      #pragma multi_compile_fragment _ _REFLECTION_PROBE_BOX_PROJECTION
      #pragma multi_compile_fragment _ _SCREEN_SPACE_OCCLUSION
      #pragma multi_compile_fragment _ _LIGHT_COOKIES
      #pragma multi_compile_fog
      // Unity 6.1 renamed the Forward+ keyword.
      #if UNITY_VERSION >= 60010000
      #pragma multi_compile _ _CLUSTER_LIGHT_LOOP
      #pragma multi_compile_fragment _ _REFLECTION_PROBE_ATLAS
      #else
      #pragma multi_compile _ _FORWARD_PLUS
      #endif
      #include "vatbake_lit.hlsl"
      ENDHLSL
    }

    Pass {
      Name "ShadowCaster"
      Tags { "LightMode" = "ShadowCaster" }
      ColorMask 0

      HLSLPROGRAM
      #pragma vertex shadow_vertex
      #pragma fragment depth_fragment
      #pragma multi_compile_instancing
      #pragma multi_compile_vertex _ _CASTING_PUNCTUAL_LIGHT_SHADOW
      #include "vatbake_lit.hlsl"
      ENDHLSL
    }

    Pass {
      Name "DepthOnly"
      Tags { "LightMode" = "DepthOnly" }
      ColorMask R

      HLSLPROGRAM
      #pragma vertex surface_vertex
      #pragma fragment depth_fragment
      #pragma multi_compile_instancing
      #include "vatbake_lit.hlsl"
      ENDHLSL
    }

    Pass {
      Name "DepthNormals"
      Tags { "LightMode" = "DepthNormalsOnly" }

      HLSLPROGRAM
      #pragma vertex surface_vertex
      #pragma fragment normals_fragment
      #pragma multi_compile_instancing
      #pragma shader_feature_local_fragment _NORMALMAP
      #pragma multi_compile_fragment _ _GBUFFER_NORMALS_OCT
      #include "vatbake_lit.hlsl"
      ENDHLSL
    }

    Pass {
      Name "MotionVectors"
      Tags { "LightMode" = "MotionVectors" }
      ColorMask RG

      HLSLPROGRAM
      #pragma vertex motion_vertex
      #pragma fragment motion_fragment
      #pragma multi_compile_instancing
      #define VATBAKE_MOTION_PASS
      #include "vatbake_lit.hlsl"
      ENDHLSL
    }
  }

  // The built-in pipeline.
  SubShader {
    // Under a known RenderType, Unity's replacement shaders would draw the bake at rest.
    Tags { "RenderType" = "Vatbake" "DisableBatching" = "True" }
    Cull [_Cull]

    Pass {
      Name "ForwardBase"
      Tags { "LightMode" = "ForwardBase" }
      Blend [_SrcBlend] [_DstBlend], One [_DstBlend]
      ZWrite [_ZWrite]

      HLSLPROGRAM
      #pragma vertex light_vertex
      #pragma fragment light_fragment
      #pragma shader_feature_local_fragment _NORMALMAP
      #pragma shader_feature_local_fragment _SURFACE_TYPE_TRANSPARENT
      #pragma multi_compile_fwdbase nolightmap nodynlightmap nodirlightmap
      #pragma multi_compile_fog
      #pragma multi_compile_instancing
      #define VATBAKE_LIGHT_PASS
      #include "vatbake_builtin.hlsl"
      ENDHLSL
    }

    Pass {
      Name "ForwardAdd"
      Tags { "LightMode" = "ForwardAdd" }
      Blend [_SrcBlend] One, Zero One
      ZWrite Off

      HLSLPROGRAM
      #pragma vertex light_vertex
      #pragma fragment light_fragment
      #pragma shader_feature_local_fragment _NORMALMAP
      #pragma shader_feature_local_fragment _SURFACE_TYPE_TRANSPARENT
      #pragma multi_compile_fwdadd_fullshadows
      #pragma multi_compile_fog
      #define VATBAKE_LIGHT_PASS
      #include "vatbake_builtin.hlsl"
      ENDHLSL
    }

    Pass {
      Name "ShadowCaster"
      Tags { "LightMode" = "ShadowCaster" }

      HLSLPROGRAM
      #pragma vertex shadow_vertex
      #pragma fragment depth_fragment
      #pragma multi_compile_shadowcaster
      #pragma multi_compile_instancing
      #include "vatbake_builtin.hlsl"
      ENDHLSL
    }

    // Not instanced, because Unity gives the previous matrix of one object at a time.
    Pass {
      Name "MotionVectors"
      Tags { "LightMode" = "MotionVectors" }
      ZWrite Off

      HLSLPROGRAM
      #pragma vertex motion_vertex
      #pragma fragment motion_fragment
      #define VATBAKE_MOTION_PASS
      #include "vatbake_builtin.hlsl"
      ENDHLSL
    }
  }
}
