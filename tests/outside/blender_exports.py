"""Run in Blender: exports one scene in many formats, and its vertices as Blender places them (Y up)."""
import os

import bpy
import numpy as np

setattr(np, "bool", bool)  # Blender 3.4's glTF add-on predates numpy 1.24

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.object.empty_add(location=(1, 2, 3), rotation=(0.2, 0.4, 0.6))
parent = bpy.context.object
paints = [bpy.data.materials.new(name) for name in ("left", "right")]
for i in range(3):
    bpy.ops.mesh.primitive_cone_add(vertices=5, radius1=1 + i / 4, location=(3 * i, 0, i), rotation=(i, 0.3, 0))
    cone = bpy.context.object
    cone.name, cone.parent, cone.scale = f"cone{i}", parent, (-1 if i == 1 else 1, 1, 2)
    for paint in paints:
        cone.data.materials.append(paint)
    cone.data.polygons[0].material_index = 1

bpy.context.view_layer.update()
corners = [cone.matrix_world @ vertex.co for cone in parent.children for vertex in cone.data.vertices]
np.save("vertices.npy", [(corner.x, corner.z, -corner.y) for corner in corners])

bpy.ops.export_scene.gltf(filepath="scene.glb")
bpy.ops.export_scene.gltf(filepath=os.path.abspath("scene.gltf"), export_format="GLTF_SEPARATE")
bpy.ops.export_scene.fbx(filepath="y_up.fbx")
bpy.ops.export_scene.fbx(filepath="z_up.fbx", axis_up="Z", axis_forward="Y", apply_scale_options="FBX_SCALE_UNITS")
bpy.ops.export_scene.fbx(filepath="x_down.fbx", axis_up="-X", axis_forward="Z")
bpy.ops.wm.obj_export(filepath="scene.obj", export_material_groups=True)
