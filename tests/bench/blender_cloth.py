"""Run in Blender: simulates a flag that is pinned on its left, and saves its vertices in each frame.

usage: blender -b --factory-startup -P blender_cloth.py -- FLAG.obj FRAMES SELF_COLLISION OUT.npy
"""
import math
import sys

import bpy
import numpy as np

model, frames, self_collision, out = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps, scene.frame_end = 30, int(frames)
bpy.ops.wm.obj_import(filepath=model)
flag = scene.objects[0]
pins = flag.vertex_groups.new(name="pins")
pins.add([vertex.index for vertex in flag.data.vertices if vertex.co.x < 1e-6], 1, "REPLACE")

# Blender's Silk preset. Its wind has no unit, so this is a strength at which the flag flies level.
cloth = flag.modifiers.new("cloth", "CLOTH")
settings = cloth.settings
settings.vertex_group_mass = pins.name
settings.quality, settings.mass, settings.bending_stiffness = 5, 0.15, 0.05
settings.tension_stiffness = settings.compression_stiffness = settings.shear_stiffness = 5
settings.tension_damping = settings.compression_damping = settings.shear_damping = 0
cloth.collision_settings.use_self_collision = self_collision == "1"
cloth.collision_settings.self_distance_min = 0.005
cloth.point_cache.frame_end = int(frames)
bpy.ops.object.effector_add(type="WIND", rotation=(0, math.pi / 2, 0.2))
bpy.context.object.field.strength, bpy.context.object.field.noise = 20000, 1

places = np.empty((int(frames), len(flag.data.vertices) * 3), np.float32)
for frame in range(int(frames)):
    scene.frame_set(frame + 1)
    flag.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices.foreach_get("co", places[frame])
np.save(out, places.reshape(int(frames), -1, 3))
