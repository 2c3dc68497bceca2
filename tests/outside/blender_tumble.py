"""Run in Blender: simulates and keys 300 objects, and saves them as glb, FBX and vertices.npy (Y up)."""
import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler

sys.path.append(str(Path(__file__).parent))
from blender_play import vertices  # noqa: E402

FRAMES = 40

bpy.ops.wm.read_factory_settings(use_empty=True)
scene, random = bpy.context.scene, np.random.default_rng(1)
scene.render.fps, scene.frame_start, scene.frame_end = 30, 0, FRAMES - 1
bpy.ops.mesh.primitive_cube_add(size=0.4)
things = [bpy.context.object] + [bpy.context.object.copy() for _ in range(299)]  # instances of one mesh
for i, thing in enumerate(things):
    thing.location, thing.rotation_euler = (i % 7 * 0.7, i // 7 % 7 * 0.7, 0.5 + i // 49 * 0.7), random.uniform(0, 3, 3)
    if i:
        scene.collection.objects.link(thing)
bpy.ops.mesh.primitive_plane_add(size=12, location=(2, 2, 0))
ground = bpy.context.object
bpy.ops.object.select_all(action="SELECT")
bpy.ops.rigidbody.objects_add()
ground.rigid_body.type, scene.rigidbody_world.point_cache.frame_start = "PASSIVE", 0
poses = []
for frame in range(FRAMES):
    scene.frame_set(frame)
    poses.append([thing.matrix_world.copy() for thing in things])
bpy.ops.rigidbody.objects_remove()
for frame, matrices in enumerate(poses):
    for thing, matrix in zip(things, matrices):
        thing.rotation_mode = "QUATERNION"
        thing.location, thing.rotation_quaternion = matrix.translation, matrix.to_quaternion()
        for path in ("location", "rotation_quaternion"):
            thing.keyframe_insert(path, frame=frame)

# A parent that is stretched, a child that turns within it, and one that grows from nothing.
bpy.ops.mesh.primitive_cone_add(vertices=5, location=(-3, 0, 2))
parent = bpy.context.object
child, sprout = parent.copy(), parent.copy()
for thing in (child, sprout):
    scene.collection.objects.link(thing)
child.parent, child.location = parent, (0, 2, 0)
child.rotation_mode = "QUATERNION"
for frame, share in enumerate(np.linspace(0, 1, FRAMES)):
    parent.scale, sprout.scale = (1 + share, 1, 1 - share / 2), [share] * 3
    child.rotation_quaternion = Euler((share, 0, 2 * share)).to_quaternion()
    for thing, path in ((parent, "scale"), (child, "rotation_quaternion"), (sprout, "scale")):
        thing.keyframe_insert(path, frame=frame)

played = []
for frame in range(FRAMES):
    scene.frame_set(frame)
    played.append(vertices())
np.save("vertices.npy", played)
# Blender 3.4 samples some half turns 5 mm wrong, in the file itself, so it gets keys that need no sampling.
bpy.ops.export_scene.gltf(filepath="tumble.glb", export_force_sampling=False)
bpy.ops.export_scene.fbx(filepath="tumble.fbx", bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False,
                         bake_anim_simplify_factor=0)
