"""The material that all bakes share, which is glTF's metallic-roughness surface, and its instances' values."""
# Written by vatbake. MIT licence.
from typing import Any, NamedTuple

import unreal  # type: ignore

from vatbake_graph import EDIT, Graph, Pin, assign


class Map(NamedTuple):
    parameter: str
    role: str  # how its image is imported


MAPS = {"base_color": Map("BaseColorMap", "Color"), "emissive": Map("EmissiveMap", "Color"),
        "metallic_roughness": Map("MetallicRoughnessMap", "Linear"), "normal": Map("NormalMap", "Normal"),
        "occlusion": Map("OcclusionMap", "Linear")}
SAMPLERS = {"Color": "SAMPLERTYPE_COLOR", "Linear": "SAMPLERTYPE_LINEAR_COLOR", "Normal": "SAMPLERTYPE_NORMAL"}
BLENDS = {"OPAQUE": "BLEND_OPAQUE", "MASK": "BLEND_MASKED", "BLEND": "BLEND_TRANSLUCENT"}
# What the description of an older bake leaves out.
DEFAULTS = {"occlusion_map": "", "occlusion_strength": 1.0, "alpha_cutoff": 0.5, "normal_scale": 1.0}
# A map's U and V parameters are the rows of its transform, and U.w is its UV set. While V.w is 0, the map follows
# UVScaleOffset instead.
SHARED_U, SHARED_V = (1.0, 0.0, 0.0, 0.0), (0.0, 1.0, 0.0, 0.0)

PLACE = """
if (V.w < 0.5) return Set0 * Shared.xy + Shared.zw;
float3 uv = float3(U.w > 2.5 ? Set3 : U.w > 1.5 ? Set2 : Set0, 1.0);
return float2(dot(U.xyz, uv), dot(V.xyz, uv));
"""

COLOR = """
float4 color = Factor * float4(Image, ImageAlpha) * lerp(1.0, float4(Painted, PaintedAlpha), UsePainted);
Opacity = color.a;
return color.rgb;
"""


def sample_maps(graph: Graph, blanks: dict[str, Any]) -> dict[str, Pin]:
    shared = {"Shared": graph.vector4("UVScaleOffset", (1, 1, 0, 0)),
              **{f"Set{index}": graph.node(unreal.MaterialExpressionTextureCoordinate, coordinate_index=index)
                 for index in (0, 2, 3)}}
    samples = {}
    for key, (name, role) in MAPS.items():
        uv = graph.custom(f"{name} UVs", PLACE, 2, {"U": graph.vector4(name + "U", SHARED_U),
                                                    "V": graph.vector4(name + "V", SHARED_V), **shared})
        image = graph.parameter(unreal.MaterialExpressionTextureSampleParameter2D, name, texture=blanks[role],
                                sampler_type=getattr(unreal.MaterialSamplerType, SAMPLERS[role]))
        samples[key] = graph.connect(image, {"": uv})
    return samples


def build_material(material: Any, play_function: Any, blanks: dict[str, Any]) -> None:
    assign(material, tangent_space_normal=False, used_with_instanced_static_meshes=True, opacity_mask_clip_value=0.5,
           translucency_lighting_mode=unreal.TranslucencyLightingMode.TLM_SURFACE_PER_PIXEL_LIGHTING)
    graph = Graph(material, "Surface")
    results = unreal.MaterialProperty
    maps = sample_maps(graph, blanks)

    painted = graph.node(unreal.MaterialExpressionVertexColor)
    color = graph.custom("Base colour", COLOR, 3, {
        "Factor": graph.vector4("BaseColor", (1, 1, 1, 1)),
        "Image": maps["base_color"], "ImageAlpha": maps["base_color"].output("A"),
        "Painted": painted, "PaintedAlpha": painted.output("A"), "UsePainted": graph.scalar("UseVertexColor", 0.0),
    }, Opacity=1)
    graph.result(results.MP_BASE_COLOR, color)
    graph.result(results.MP_OPACITY, color.output("Opacity"))
    graph.result(results.MP_OPACITY_MASK, color.output("Opacity"))

    finish = maps["metallic_roughness"]
    graph.result(results.MP_METALLIC, graph.multiply(finish.output("B"), graph.scalar("Metallic", 0.0)))
    graph.result(results.MP_ROUGHNESS, graph.multiply(finish.output("G"), graph.scalar("Roughness", 1.0)))
    graph.result(results.MP_EMISSIVE_COLOR, graph.multiply(maps["emissive"], graph.vector("Emissive", (0, 0, 0, 1))))
    graph.result(results.MP_AMBIENT_OCCLUSION, graph.custom("Occlusion", "return lerp(1.0, Image, Strength);", 1, {
        "Image": maps["occlusion"].output("R"), "Strength": graph.scalar("OcclusionStrength", 1.0)}))

    bump = graph.custom("Normal scale", "return float3(Image.xy * Scale, Image.z);", 3, {
        "Image": maps["normal"], "Scale": graph.scalar("NormalScale", 1.0)})
    play = graph.call(play_function, TangentNormal=bump)
    graph.offset(play.output("WorldPositionOffset"))
    graph.result(results.MP_NORMAL, play.output("WorldNormal"))
    EDIT.recompile_material(material)


def placings(surface: dict[str, Any]) -> dict[str, Any]:
    """A map follows UVScaleOffset where it can, so that one parameter still tiles a plain material."""
    (width, height), (left, top) = surface["uv_scale"], surface["uv_offset"]
    shared = [0, width, 0, left, 0, height, top]
    vectors: dict[str, Any] = {"UVScaleOffset": [width, height, left, top]}
    for key, (name, _) in MAPS.items():
        own = surface.get(key + "_uv", shared)
        follows = own == shared or not surface[key + "_map"]
        vectors[name + "U"] = SHARED_U if follows else [*own[1:4], own[0]]
        vectors[name + "V"] = SHARED_V if follows else [*own[4:], 1]
    return vectors


def fill_instance(instance: Any, bake: dict[str, Any], surface: dict[str, Any], textures: dict[str, Any]) -> None:
    # These setters return False even when they work.
    for name, texture in textures.items():
        EDIT.set_material_instance_texture_parameter_value(instance, name, texture)
    for name, vector in {"VatGrid": bake["grid"], "VatKind": [*bake["kind"], 0, 0],
                         "VatClip": bake["clip"], "VatNextClip": bake["clip"], "BaseColor": surface["base_color"],
                         "Emissive": [*surface["emissive"], 1.0], **placings(surface)}.items():
        EDIT.set_material_instance_vector_parameter_value(instance, name, unreal.LinearColor(*vector))
    for name, scalar in {"Metallic": surface["metallic"], "Roughness": surface["roughness"],
                         "OcclusionStrength": surface["occlusion_strength"], "NormalScale": surface["normal_scale"],
                         "UseVertexColor": bake["vertex_colors"]}.items():
        EDIT.set_material_instance_scalar_parameter_value(instance, name, float(scalar))
    assign(instance, base_property_overrides=assign(
        instance.get_editor_property("base_property_overrides"),
        override_two_sided=surface["double_sided"], two_sided=surface["double_sided"],
        override_blend_mode=surface["alpha_mode"] != "OPAQUE",
        blend_mode=getattr(unreal.BlendMode, BLENDS[surface["alpha_mode"]]),
        override_opacity_mask_clip_value=surface["alpha_mode"] == "MASK",
        opacity_mask_clip_value=float(surface["alpha_cutoff"])))
    EDIT.update_material_instance(instance)
