"""Run in Blender: saves each model's triangles (Y up) and first UV set (as in glTF), as NAME.npz."""
import sys
from pathlib import Path

import bpy
import numpy as np

setattr(np, "bool", bool)  # Blender 3.4's glTF add-on predates numpy 1.24

for path in map(Path, sys.argv[sys.argv.index("--") + 1:]):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    importers = {".fbx": bpy.ops.import_scene.fbx, ".obj": bpy.ops.wm.obj_import}
    importers.get(path.suffix, bpy.ops.import_scene.gltf)(filepath=str(path.resolve()))
    corners, uvs = [], []
    for thing in bpy.context.scene.objects:
        if thing.type != "MESH":
            continue
        mesh = thing.data
        mesh.calc_loop_triangles()
        for loop in (loop for triangle in mesh.loop_triangles for loop in triangle.loops):
            x, y, z = thing.matrix_world @ mesh.vertices[mesh.loops[loop].vertex_index].co
            corners.append((x, z, -y))
            uvs.append([(layer.data[loop].uv.x, 1 - layer.data[loop].uv.y) for layer in mesh.uv_layers] or [(0, 0)])
    np.savez(path.name, corners=np.reshape(corners, (-1, 3, 3)), uvs=np.reshape([uv[0] for uv in uvs], (-1, 3, 2)))
