"""The part of Unreal's Python API that the kit may use.

Each name was found in Epic's reference, in the engine's source or in published editor scripts.
"""
# The first version in which a name was found. SceneTypes.h marks MP_WorldPositionOffset as Hidden up to 5.5.
SINCE = {"MP_WORLD_POSITION_OFFSET": (5, 7), "set_lod_screen_sizes": (5, 4)}

ENUMS = {
    "BlendMode": "BLEND_OPAQUE BLEND_MASKED BLEND_TRANSLUCENT",
    "CustomMaterialOutputType": "CMOT_FLOAT1 CMOT_FLOAT2 CMOT_FLOAT3 CMOT_FLOAT4",
    "FBXImportType": "FBXIT_STATIC_MESH",
    "FBXNormalGenerationMethod": "MIKK_T_SPACE",
    "FBXNormalImportMethod": "FBXNIM_IMPORT_NORMALS",
    "FunctionInputType": "FUNCTION_INPUT_SCALAR FUNCTION_INPUT_VECTOR3",
    "MaterialPositionTransformSource": "TRANSFORMPOSSOURCE_WORLD TRANSFORMPOSSOURCE_INSTANCE",
    "MaterialProperty": "MP_BASE_COLOR MP_OPACITY MP_OPACITY_MASK MP_METALLIC MP_ROUGHNESS MP_EMISSIVE_COLOR "
                        "MP_AMBIENT_OCCLUSION MP_NORMAL MP_WORLD_POSITION_OFFSET",
    "MaterialSamplerType": "SAMPLERTYPE_COLOR SAMPLERTYPE_LINEAR_COLOR SAMPLERTYPE_NORMAL",
    "MaterialVectorCoordTransform": "TRANSFORM_WORLD",
    "MaterialVectorCoordTransformSource": "TRANSFORMSOURCE_TANGENT TRANSFORMSOURCE_INSTANCE",
    "TextureCompressionSettings": "TC_DEFAULT TC_NORMALMAP TC_VECTOR_DISPLACEMENTMAP TC_HDR TC_HDR_F32",
    "TextureFilter": "TF_NEAREST",
    "TextureMipGenSettings": "TMGS_NO_MIPMAPS",
    "TranslucencyLightingMode": "TLM_SURFACE_PER_PIXEL_LIGHTING",
    "VertexColorImportOption": "REPLACE",
}

# Editor properties as name:type. One with no type is a bool.
CLASSES = {
    "AssetImportTask": "filename:str destination_path:str destination_name:str factory:Object options:Object "
                       "automated replace_existing replace_existing_settings save imported_object_paths:list",
    "CustomInput": "input_name:str",
    "CustomOutput": "output_name:str output_type:CustomMaterialOutputType",
    "FbxFactory": "",
    "FbxImportUI": "automated_import_should_detect_type import_mesh import_as_skeletal import_animations "
                   "import_materials import_textures mesh_type_to_import:FBXImportType "
                   "static_mesh_import_data:FbxStaticMeshImportData",
    "FbxStaticMeshImportData": "import_translation:Vector import_rotation:Rotator import_uniform_scale:float "
                               "convert_scene convert_scene_unit force_front_x_axis transform_vertex_to_absolute "
                               "one_convex_hull_per_ucx "
                               "combine_meshes remove_degenerates auto_generate_collision build_nanite "
                               "generate_lightmap_u_vs normal_import_method:FBXNormalImportMethod "
                               "normal_generation_method:FBXNormalGenerationMethod "
                               "vertex_color_import_option:VertexColorImportOption",
    "Material": "tangent_space_normal used_with_instanced_static_meshes opacity_mask_clip_value:float "
                "translucency_lighting_mode:TranslucencyLightingMode",
    "MaterialFactoryNew": "",
    "MaterialFunction": "expose_to_library description:str",
    "MaterialFunctionFactoryNew": "",
    "MaterialInstanceBasePropertyOverrides": "override_two_sided two_sided override_blend_mode blend_mode:BlendMode "
                                             "override_opacity_mask_clip_value opacity_mask_clip_value:float",
    "MaterialInstanceConstant": "parent:Material base_property_overrides:MaterialInstanceBasePropertyOverrides",
    "MaterialInstanceConstantFactoryNew": "",
    "MeshBuildSettings": "use_full_precision_u_vs generate_lightmap_u_vs recompute_normals "
                         "distance_field_resolution_scale:float",
    "MeshNaniteSettings": "enabled",
    "StaticMesh": "negative_bounds_extension:Vector positive_bounds_extension:Vector "
                  "nanite_settings:MeshNaniteSettings",
    "StaticMeshSocket": "socket_name:str relative_location:Vector relative_rotation:Rotator tag:str",
    "Texture2D": "compression_settings:TextureCompressionSettings srgb mip_gen_settings:TextureMipGenSettings "
                 "filter:TextureFilter never_stream flip_green_channel virtual_texture_streaming",
    "TextureFactory": "",
}

PARAMETER = "parameter_name:str group:str "
TEXTURE = PARAMETER + "texture:Texture2D sampler_type:MaterialSamplerType"
# MaterialExpression...: properties, input pins and named output pins.
NODES: dict[str, tuple[str, list[str], str]] = {
    "Add": ("", ["A", "B"], ""),
    "AppendVector": ("", ["A", "B"], ""),
    "Constant3Vector": ("constant:LinearColor", [], ""),
    "Custom": ("description:str code:str output_type:CustomMaterialOutputType inputs:list additional_outputs:list",
               [], ""),
    "FunctionInput": ("input_name:str input_type:FunctionInputType description:str use_preview_value_as_default "
                      "sort_priority:int", ["Preview"], ""),
    "FunctionOutput": ("output_name:str sort_priority:int", [""], ""),
    "MaterialFunctionCall": ("material_function:MaterialFunction", [], ""),
    "Multiply": ("", ["A", "B"], ""),
    "PerInstanceCustomData": ("data_index:int", ["DefaultValue"], ""),
    "PreSkinnedPosition": ("", [], ""),
    "PreviousFrameSwitch": ("", ["Current Frame", "Previous Frame"], ""),
    "ScalarParameter": (PARAMETER + "default_value:float", [], ""),
    "TextureCoordinate": ("coordinate_index:int", [], ""),
    "TextureObjectParameter": (TEXTURE, [], ""),
    "TextureSampleParameter2D": (TEXTURE, ["UVs"], "R G B A"),
    "Time": ("", [], ""),
    "Transform": ("transform_source_type:MaterialVectorCoordTransformSource "
                  "transform_type:MaterialVectorCoordTransform", [""], ""),
    "TransformPosition": ("transform_source_type:MaterialPositionTransformSource "
                          "transform_type:MaterialPositionTransformSource", [""], ""),
    "TwoSidedSign": ("", [], ""),
    "VectorParameter": (PARAMETER + "default_value:LinearColor", [], "R G B A"),
    "VertexColor": ("", [], "R G B A"),
    "VertexInterpolator": ("", ["VS"], ""),
}
