"""Run in Blender: saves how an FBX file's one mesh is painted as material.json."""
import json
import sys
from pathlib import Path

import bpy
from bpy_extras.node_shader_utils import PrincipledBSDFWrapper

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.fbx(filepath=sys.argv[-1])
(mesh,) = bpy.data.meshes
material = PrincipledBSDFWrapper(mesh.materials[0])
texture = material.base_color_texture
Path("material.json").write_text(json.dumps({
    "color": mesh.color_attributes[0].data[0].color[0] if mesh.color_attributes else None,
    "scale": list(texture.scale[:2]), "rotation": texture.rotation[2],
    "alpha": "from its image" if material.alpha_texture and material.alpha_texture.image else material.alpha}))
