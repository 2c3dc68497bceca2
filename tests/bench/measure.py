#!/usr/bin/python3
"""Read a rigid bake from its files alone, as docs/reference/format.md lays them out, and print figures as JSON.

usage: measure.py BAKE_DIR

overlap  how far pieces sink into each other, as a share of the median piece's diameter. For each
         piece in a dozen frames: the deepest that any of its probe points lies inside another
         piece's convex hull. Meaningful for convex pieces, such as those of make_scene.py.
Needs Debian's python3-numpy, python3-pil and python3-scipy.
"""
import json
import struct
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial import ConvexHull, cKDTree
from scipy.spatial.transform import Rotation


def read_exr(path: Path) -> np.ndarray:
    """An uncompressed RGBA scanline file as [row from the top, column, RGBA]."""
    data, at, header = path.read_bytes(), 8, {}
    while data[at]:
        name, kind = data[at:at + 512].split(b"\0", 2)[:2]
        at += len(name) + len(kind) + 6
        size = struct.unpack_from("<i", data, at - 4)[0]
        header[name], at = data[at:at + size], at + size
    if header[b"compression"] != b"\0" or header[b"channels"][:-1:18] != b"ABGR":
        raise ValueError(f"{path.name} is not uncompressed RGBA")
    _, _, right, bottom = struct.unpack("<4i", header[b"dataWindow"])
    number = {1: "<f2", 2: "<f4"}[header[b"channels"][2]]
    rows = [np.frombuffer(data, number, 4 * (right + 1), int(start) + 8).reshape(4, -1)[::-1].T
            for start in np.frombuffer(data, "<u8", bottom + 1, at + 1)]
    return np.array(rows, float)


def read_texels(path: Path) -> np.ndarray:
    """As a shader would fetch them."""
    return np.asarray(Image.open(path)) / 255 if path.suffix == ".png" else read_exr(path)


def from_bytes(texels: np.ndarray, is_rotation: bool) -> np.ndarray:
    """Of [frame, column, RGBA]."""
    digits = np.round(255 * texels) - 128
    if is_rotation:
        return digits * np.abs(digits) / np.linalg.norm(digits ** 2, axis=2, keepdims=True)
    return 2 ** digits[0] * (255 * digits[1::2] + digits[2::2])


class Glb:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        size = struct.unpack_from("<I", data, 12)[0]
        self.json, self.blob = json.loads(data[20:20 + size]), data[28 + size:]

    def array(self, index: int) -> np.ndarray:
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        number = np.dtype({5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]])
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[accessor["type"]]
        return np.ndarray((accessor["count"], width), number, self.blob,
                          view.get("byteOffset", 0) + accessor.get("byteOffset", 0),
                          (view.get("byteStride", width * number.itemsize), number.itemsize))


class Bake:
    def __init__(self, folder: Path, mesh: str = "mesh") -> None:
        (manifest,) = folder.glob("*.vat.json")
        self.info = info = json.loads(manifest.read_text())

        def texture(name: str) -> np.ndarray:
            pixels, is_byte = read_texels(folder / info["files"][name]), "byte" in info.get("requires", [])
            if info["texture"]["layout"] == "piece-rows":
                pixels = pixels.transpose(1, 0, 2)
            width, rows = info["texture"]["width"], info["texture"]["rows_per_frame"]
            frames = {"pieces": 1, "scale": 2 * info["frames"]}.get(name, info["frames"])
            frames = 2 * frames + 1 if is_byte and name != "rotation" else frames
            used = pixels[:rows * frames, :width].reshape(-1, rows * width, 4)[:, :info["pieces"]]
            return from_bytes(used, name == "rotation") if is_byte else used

        self.position, self.rotation, self.rest = texture("position"), texture("rotation"), texture("pieces")[0]
        self.scale = texture("scale") if "scale" in info["files"] else None
        glb = Glb(folder / info["files"][mesh])
        primitives = glb.json["meshes"][0]["primitives"]

        def attribute(name: str) -> np.ndarray:
            return np.vstack([glb.array(primitive["attributes"][name]) for primitive in primitives]).astype(float)

        self.vertices, self.normals, self.uvs = attribute("POSITION"), attribute("NORMAL"), attribute("TEXCOORD_0")
        bases = np.cumsum([0] + [len(glb.array(primitive["attributes"]["POSITION"])) for primitive in primitives])
        self.triangles = np.vstack([glb.array(primitive["indices"]).reshape(-1, 3).astype(int) + base
                                    for primitive, base in zip(primitives, bases)])
        self.lookup = attribute(f"TEXCOORD_{info['lookup_uv']}")
        if info["mode"] == "bone":
            self.lookup = np.hstack([self.lookup, attribute(f"TEXCOORD_{info['lookup_uv'] + 1}")])
            codes = np.abs(self.lookup - (0, 0.5, 0, 0.5))
            self.columns, self.weights = codes.astype(int), 2 * (codes % 1) - 0.5
        else:
            self.columns, self.weights = piece_of(self.lookup)[:, None], np.ones((len(self.lookup), 1))
        self.piece = self.columns[:, 0]

    def posed(self, frame: int) -> np.ndarray:
        pivot, moved = self.rest[self.piece, :3], self.position[frame, self.piece]
        turned = Rotation.from_quat(self.rotation[frame, self.piece]).apply(self.vertices - pivot)
        return pivot + moved[:, :3] + moved[:, 3:] * turned


def piece_of(lookup: np.ndarray) -> np.ndarray:
    return (np.floor(lookup[:, 0] * 1024) + 1024 * np.round(np.abs(lookup[:, 1] - 0.5) * 2048)).astype(int)


def overlaps(bake: Bake) -> np.ndarray:
    shapes = [np.unique(bake.vertices[bake.piece == i], axis=0) - bake.rest[i, :3]
              for i in range(bake.info["pieces"])]
    hulls = [ConvexHull(shape) for shape in shapes]
    planes = [np.unique(hull.equations.round(5), axis=0) for hull in hulls]
    probes = [np.vstack([shape, shape[hull.simplices].mean(axis=1)]) for shape, hull in zip(shapes, hulls)]
    radii = np.array([np.linalg.norm(shape, axis=1).max() for shape in shapes])
    found = []
    for frame in np.linspace(0, bake.info["frames"] - 1, 13).astype(int)[1:]:
        centres = bake.rest[:, :3] + bake.position[frame, :, :3]
        turns = Rotation.from_quat(bake.rotation[frame]).as_matrix()
        points = np.vstack([probe @ turn.T + centre for probe, turn, centre in zip(probes, turns, centres)])
        owner = np.repeat(np.arange(len(probes)), [len(probe) for probe in probes])
        deepest = np.zeros(len(probes))
        for i, near in enumerate(cKDTree(points).query_ball_point(centres, radii)):
            near = np.array(near, int)
            near = near[owner[near] != i]
            local = (points[near] - centres[i]) @ turns[i]
            np.maximum.at(deepest, owner[near], -(local @ planes[i][:, :3].T + planes[i][:, 3]).max(axis=1))
        found.append(deepest)
    return np.concatenate(found) / (2 * np.median(radii))


def figures(bake: Bake) -> dict[str, float]:
    sunk = overlaps(bake)
    return {"pieces": bake.info["pieces"], "frames": bake.info["frames"], "triangles": len(bake.triangles),
            "rest_error_m": float(np.abs(bake.posed(0) - bake.vertices).max()),
            "fallen": int((bake.position[-1, :, 1] < -1).sum()),
            "overlap_p99": round(float(np.percentile(sunk, 99)), 4), "overlap_max": round(float(sunk.max()), 4)}


if __name__ == "__main__":
    print(json.dumps(figures(Bake(Path(sys.argv[1])))))
