"""Run in Blender: plays one clip of a model, and saves every vertex (Y up) in each frame as NAME.npy.

usage: blender -b --factory-startup -P blender_play.py -- CLIP FRAMES FPS MODEL...
"""
import sys
from pathlib import Path

import bpy
import numpy as np

setattr(np, "bool", bool)  # Blender 3.4's glTF add-on predates numpy 1.24


def vertices() -> np.ndarray:
    things = [thing for thing in bpy.context.evaluated_depsgraph_get().objects if thing.type == "MESH"]
    points = np.array([thing.matrix_world @ vertex.co for thing in things for vertex in thing.data.vertices])
    return points[:, (0, 2, 1)] * (1, 1, -1)


def disconnect_bones(armature: bpy.types.Object) -> None:
    """Blender's FBX importer connects a bone that starts at its parent's tip, and then ignores its moves."""
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    for bone in armature.data.edit_bones:
        bone.use_connect = False
    bpy.ops.object.mode_set(mode="OBJECT")


def main() -> None:
    clip, frames, fps, *models = sys.argv[sys.argv.index("--") + 1:]
    for model in models:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        bpy.context.scene.render.fps = int(fps)
        if model.endswith(".fbx"):
            bpy.ops.import_scene.fbx(filepath=model, anim_offset=0)
        else:
            bpy.ops.import_scene.gltf(filepath=model, bone_heuristic="BLENDER")
        for thing in bpy.context.scene.objects:
            if thing.type == "ARMATURE":
                disconnect_bones(thing)
            for action in bpy.data.actions:
                if action.name in (f"{clip}_{thing.name}", f"{thing.name}|{clip}|{clip}", f"{thing.name}|{clip}"):
                    thing.animation_data.action = action
        played = []
        for frame in range(int(frames)):
            bpy.context.scene.frame_set(frame)
            played.append(vertices())
        np.save(Path(model).name + ".npy", played)


if __name__ == "__main__":
    main()
