// Gives a material the look that the model had.
// Written by vatbake. MIT licence.
using System;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Vatbake {

static class VatbakeSurface {
  public static void Apply(VatbakeDescription.Surface surface, Material material,
                           Func<string, Texture2D> load) {
    SetColors(surface, material);
    SetMap(material, "_BaseMap", surface.base_color_map, load);
    SetMap(material, "_BumpMap", surface.normal_map, load);
    SetMap(material, "_EmissionMap", surface.emissive_map, load);
    SetMap(material, "_MetallicRoughnessMap", surface.metallic_roughness_map, load);
    SetMap(material, "_OcclusionMap", surface.occlusion_map, load);
    SetTiling(surface, material);
    SetUvs(surface, material, "_BaseMap", surface.base_color_uv);
    SetUvs(surface, material, "_BumpMap", surface.normal_uv);
    SetUvs(surface, material, "_EmissionMap", surface.emissive_uv);
    SetUvs(surface, material, "_MetallicRoughnessMap", surface.metallic_roughness_uv);
    SetUvs(surface, material, "_OcclusionMap", surface.occlusion_uv);
    material.SetFloat("_BumpScale", surface.normal_scale);
    material.SetFloat("_OcclusionStrength", surface.occlusion_strength);
    material.SetFloat("_Cutoff", surface.alpha_cutoff);
    material.SetFloat("_Metallic", surface.metallic);
    material.SetFloat("_Roughness", surface.roughness);
    material.SetFloat("_Cull", (int)(surface.double_sided ? CullMode.Off : CullMode.Back));
    if (!string.IsNullOrEmpty(surface.normal_map)) TurnOn(material, "_UseBumpMap", "_NORMALMAP");
    if (surface.alpha_mode == "MASK") Mask(material);
    if (surface.alpha_mode == "BLEND") Blend(material);
  }

  // The description's colours are linear, and a material's are sRGB.
  static void SetColors(VatbakeDescription.Surface surface, Material material) {
    float[] color = surface.base_color;
    material.SetColor("_BaseColor", new Color(color[0], color[1], color[2], color[3]).gamma);
    float[] glow = surface.emissive;
    float strength = Mathf.Max(Mathf.Max(glow[0], glow[1]), Mathf.Max(glow[2], 1));
    var hue = new Color(glow[0] / strength, glow[1] / strength, glow[2] / strength, 1);
    material.SetColor("_EmissionColor", hue.gamma);
    material.SetFloat("_EmissionStrength", strength);
  }

  static void SetMap(Material material, string name, string file, Func<string, Texture2D> load) {
    if (!string.IsNullOrEmpty(file)) material.SetTexture(name, load(file));
  }

  // The description's v runs down the image, and Unity's runs up.
  static void SetTiling(VatbakeDescription.Surface surface, Material material) {
    if (!material.HasProperty("_BaseMap")) return;
    float[] scale = surface.uv_scale, offset = surface.uv_offset;
    material.SetTextureScale("_BaseMap", new Vector2(scale[0], scale[1]));
    material.SetTextureOffset("_BaseMap", new Vector2(offset[0], 1 - scale[1] - offset[1]));
  }

  // A map follows the tiling where it can, so that one setting still tiles a plain material.
  static void SetUvs(VatbakeDescription.Surface surface, Material material, string map,
                     float[] uv) {
    float[] scale = surface.uv_scale, offset = surface.uv_offset;
    float[] tiling = { 0, scale[0], 0, offset[0], 0, scale[1], offset[1] };
    if (uv == null || uv.Length == 0 || uv.SequenceEqual(tiling)) return;
    // The same transform, with 1 - v in place of v on both sides.
    material.SetVector(map + "U", new Vector4(uv[1], -uv[2], uv[2] + uv[3], uv[0]));
    material.SetVector(map + "V", new Vector4(-uv[4], uv[5], 1 - uv[5] - uv[6], 1));
  }

  static void TurnOn(Material material, string toggle, string keyword) {
    material.SetFloat(toggle, 1);
    material.EnableKeyword(keyword);
  }

  static void Mask(Material material) {
    TurnOn(material, "_AlphaClip", "_ALPHATEST_ON");
    material.renderQueue = (int)RenderQueue.AlphaTest;
  }

  static void Blend(Material material) {
    material.EnableKeyword("_SURFACE_TYPE_TRANSPARENT");
    material.SetFloat("_SrcBlend", (int)BlendMode.SrcAlpha);
    material.SetFloat("_DstBlend", (int)BlendMode.OneMinusSrcAlpha);
    material.SetFloat("_ZWrite", 0);
    material.renderQueue = (int)RenderQueue.Transparent;
  }
}

}  // namespace Vatbake
