"""Run in Blender: saves what it finds in a one-mesh FBX file as fbx.npz, for each corner (Y up)."""
import sys

import bpy
import numpy as np

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.fbx(filepath=sys.argv[-1])
(thing,) = bpy.context.scene.objects
mesh = thing.data
mesh.calc_normals_split()
to_y_up = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
np.savez("fbx.npz",
         places=np.array([thing.matrix_world @ mesh.vertices[loop.vertex_index].co for loop in mesh.loops]) @ to_y_up,
         normals=np.array([thing.matrix_world.to_quaternion() @ loop.normal for loop in mesh.loops]) @ to_y_up,
         uvs=[[corner.uv for corner in layer.data] for layer in mesh.uv_layers],
         materials=[mesh.materials[polygon.material_index].name for polygon in mesh.polygons],
         color_sets=len(mesh.color_attributes), image_widths=[image.size[0] for image in bpy.data.images])
