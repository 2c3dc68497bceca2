"""Run in Blender: cuts a model with the Cell Fracture add-on, and prints the seconds of the cut alone.

usage: blender -b --factory-startup -P blender_fracture.py -- MODEL PIECES
"""
import sys
import time

import addon_utils
import bpy
import numpy as np

setattr(np, "bool", bool)  # Blender 3.4's glTF add-on predates numpy 1.24

model, pieces = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
addon_utils.enable("object_fracture_cell")
(bpy.ops.import_scene.fbx if model.endswith(".fbx") else bpy.ops.import_scene.gltf)(filepath=model)
for thing in bpy.context.scene.objects:
    thing.select_set(thing.type == "MESH")
bpy.context.view_layer.objects.active = bpy.context.selected_objects[0]
bpy.ops.object.join()
before = len(bpy.data.objects)
started = time.perf_counter()
bpy.ops.object.add_fracture_cell_objects(source={"VERT_OWN"}, source_limit=int(pieces), use_debug_redraw=False)
print(f"\ncut {time.perf_counter() - started} {len(bpy.data.objects) - before}")
