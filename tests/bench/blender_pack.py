"""Run in Blender: samples a glb's objects in each frame and writes the textures, as a studio's script would.

usage: blender -b --factory-startup -P blender_pack.py -- MODEL.glb FRAMES OUT_DIR
"""
import sys
from pathlib import Path

import bpy
import numpy as np

setattr(np, "bool", bool)  # Blender 3.4's glTF add-on predates numpy 1.24

model, frames, out = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = 30
bpy.ops.import_scene.gltf(filepath=model)
things = [thing for thing in scene.objects if thing.type == "MESH"]
position = np.ones((int(frames), len(things), 4), np.float32)
rotation = np.ones_like(position)
for frame in range(int(frames)):
    scene.frame_set(frame)
    for i, thing in enumerate(things):
        place, turn, _ = thing.matrix_world.decompose()
        position[frame, i, :3], rotation[frame, i] = (place.x, place.z, -place.y), (turn.x, turn.z, -turn.y, turn.w)
position[..., :3] -= position[:1, :, :3].copy()
for name, pixels in (("position", position), ("rotation", rotation)):
    image = bpy.data.images.new(name, len(things), int(frames), alpha=True, float_buffer=True, is_data=True)
    image.pixels.foreach_set(pixels[::-1].ravel())
    image.filepath_raw, image.file_format = str(Path(out) / f"blender_{name}.exr"), "OPEN_EXR"
    image.save()
