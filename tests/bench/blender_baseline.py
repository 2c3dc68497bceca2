"""The same collapse done the usual free way: Blender's rigid bodies plus a bake script.

usage: blender -b --factory-startup -P blender_baseline.py -- SCENE.obj FRAMES x|y OUT_DIR

Pieces are held until a front crosses them during the first half of the clip (x: left to right,
y: top to bottom), then fall at half gravity into a bowl. 30 fps, 4 substeps, 10 iterations,
convex hulls. Writes the bake in the layout of docs/reference/format.md (4096 pieces at most) and prints each
stage's CPU seconds. Needs Debian's blender and python3-numpy.
"""
import json
import math
import struct
import sys
import time
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix, Vector

setattr(np, "bool", bool)  # Blender 3.4's glTF add-on predates numpy 1.24

scene_path, frame_count, axis, out_name = sys.argv[sys.argv.index("--") + 1:]
frames, out = int(frame_count), Path(out_name).resolve()
out.mkdir(parents=True, exist_ok=True)
started = time.process_time()


def lap(stage: str) -> None:
    global started
    print(f"baseline {stage} {time.process_time() - started:.2f}")
    started = time.process_time()


def write_exr(path: Path, pixels: np.ndarray) -> None:
    height, width, _ = pixels.shape
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    channels = b"".join(c + struct.pack("<xi4x2i", 2, 1, 1) for c in (b"A", b"B", b"G", b"R"))
    header = struct.pack("<2i", 20000630, 2) + b"".join(
        f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value for name, kind, value in (
            ("channels", "chlist", channels + b"\0"), ("compression", "compression", b"\0"),
            ("dataWindow", "box2i", window), ("displayWindow", "box2i", window),
            ("lineOrder", "lineOrder", b"\0"), ("pixelAspectRatio", "float", struct.pack("<f", 1)),
            ("screenWindowCenter", "v2f", bytes(8)), ("screenWindowWidth", "float", struct.pack("<f", 1)),
        )) + b"\0"
    offsets = len(header) + 8 * height + (8 + 16 * width) * np.arange(height, dtype="<u8")
    path.write_bytes(header + offsets.tobytes() + b"".join(
        struct.pack("<2i", y, 16 * width) + row[:, ::-1].T.astype("<f4").tobytes()
        for y, row in enumerate(pixels)))


bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.wm.obj_import(filepath=scene_path)
scene = bpy.context.scene
pieces = sorted(scene.objects, key=lambda piece: piece.name)
points = []
for piece in pieces:
    piece.data.transform(piece.matrix_world)
    corners = np.array([vertex.co for vertex in piece.data.vertices])
    centre = Vector(corners.mean(axis=0).astype(np.float16).astype(float))
    piece.data.transform(Matrix.Translation(-centre))
    piece.matrix_world = Matrix.Translation(centre)
    points.append(corners)
low, high = np.vstack(points).min(axis=0), np.vstack(points).max(axis=0)

radius, depth = np.linalg.norm(high - low) * 0.75, (high[2] - low[2]) * 0.5 + 2
middle = (low + high) / 2
rim = [(middle[0] + radius * ring / 4 * math.cos(math.tau * step / 16),
        middle[1] + radius * ring / 4 * math.sin(math.tau * step / 16),
        low[2] - 1 - depth * (1.5 - (ring / 4) ** 2)) for ring in range(5) for step in range(16)]
quads = [(16 * ring + step, 16 * ring + 16 + step, 16 * ring + 16 + (step + 1) % 16,
          16 * ring + (step + 1) % 16) for ring in range(4) for step in range(16)]
bowl = bpy.data.objects.new("bowl", bpy.data.meshes.new("bowl"))
bowl.data.from_pydata(rim, [], quads)
scene.collection.objects.link(bowl)

scene.render.fps, scene.frame_end, scene.gravity = 30, frames, (0, 0, -9.81 * 0.5)
bpy.ops.rigidbody.world_add()
world = scene.rigidbody_world
world.substeps_per_frame, world.solver_iterations, world.point_cache.frame_end = 4, 10, frames
bpy.context.view_layer.objects.active = pieces[0]
bpy.ops.object.select_all(action="SELECT")
bpy.ops.rigidbody.objects_add()
bowl.rigid_body.type, bowl.rigid_body.collision_shape = "PASSIVE", "MESH"
for piece in pieces:
    body = piece.rigid_body
    body.friction, body.mass, body.use_deactivation = 0.7, 100, True
    along = ((piece.location.x - low[0]) / (high[0] - low[0]) if axis == "x"
             else (high[2] - piece.location.z) / (high[2] - low[2]))
    for held, frame in ((True, 0), (False, 2 + int(along * frames / 2))):
        body.kinematic = held
        body.keyframe_insert("kinematic", frame=frame)
lap("setup")

position = np.ones((frames, len(pieces), 4), np.float32)
rotation = np.ones_like(position)
for frame in range(frames):
    scene.frame_set(frame + 1)
    for i, piece in enumerate(pieces):
        place, turn, _ = piece.matrix_world.decompose()
        position[frame, i, :3] = place.x, place.z, -place.y  # Z up to Y up
        rotation[frame, i] = turn.x, turn.z, -turn.y, turn.w
lap("simulate")

rest = position[:1].copy()
position[..., :3] -= rest[..., :3]
for frame in range(1, frames):
    rotation[frame, (rotation[frame] * rotation[frame - 1]).sum(axis=1) < 0] *= -1
moved = position[..., :3].any(axis=2) | rotation[..., :3].any(axis=2)
rest[0, :, 3] = np.where(moved.any(axis=0), moved.argmax(axis=0) - 1, frames - 1)
files = {"mesh": "baseline.glb"}
for name, pixels in (("position", position), ("rotation", rotation), ("pieces", rest)):
    files[name] = f"baseline_{name}.exr"
    write_exr(out / files[name], pixels)
scene.frame_set(1)
for i, piece in enumerate(pieces):
    piece.data.uv_layers.new(name="surface")
    lookup = piece.data.uv_layers.new(name="lookup")
    lookup.data.foreach_set("uv", [(i % 1024 + 0.5) / 1024, 0.5 + i // 1024 / 2048] * len(lookup.data))
bowl.select_set(False)
bpy.ops.object.join()
bpy.ops.object.transform_apply()
bpy.ops.export_scene.gltf(filepath=str(out / files["mesh"]), use_selection=True, export_animations=False)
centres = position[..., :3] + rest[..., :3]
reach = max(np.linalg.norm(np.ptp(corners, axis=0)) for corners in points)
(out / "baseline.vat.json").write_text(json.dumps({
    "format": 1, "mode": "rigid", "pieces": len(pieces), "frames": frames, "fps": 30, "lookup_uv": 1,
    "texture": {"width": len(pieces), "height": frames, "rows_per_frame": 1, "layout": "frame-rows"},
    "bounds": {"min": (centres.min(axis=(0, 1)) - reach).tolist(),
               "max": (centres.max(axis=(0, 1)) + reach).tolist()},
    "files": files}, indent=2))
lap("export")
