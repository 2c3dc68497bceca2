"""Writes a glb of tumbling bricks, each keyed in every frame. usage: make_keyed.py OBJECTS FRAMES OUT.glb"""
import itertools
import json
import struct
import sys
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation


def main() -> None:
    count, times = int(sys.argv[1]), np.arange(int(sys.argv[2]))[:, None] / 30
    blob = bytearray()
    gltf: dict[str, Any] = {"asset": {"version": "2.0"}, "scenes": [{"nodes": list(range(count))}], "accessors": [],
                            "bufferViews": [], "nodes": [], "animations": [{"channels": [], "samplers": []}]}

    def accessor(values: np.ndarray) -> int:
        data = values.astype("<f4")
        gltf["bufferViews"].append({"buffer": 0, "byteOffset": len(blob), "byteLength": data.nbytes})
        gltf["accessors"].append({"bufferView": len(gltf["accessors"]), "componentType": 5126, "count": len(data),
                                  "type": f"VEC{data.shape[1]}".replace("VEC1", "SCALAR")})
        if len(gltf["accessors"]) <= 2:
            gltf["accessors"][-1].update(min=data.min(axis=0).tolist(), max=data.max(axis=0).tolist())
        blob.extend(data.tobytes())
        return len(gltf["accessors"]) - 1

    corners = np.array(list(itertools.product((-0.3, 0.3), (-0.15, 0.15), (-0.2, 0.2))))
    gltf["meshes"] = [{"primitives": [{"attributes": {
        "POSITION": accessor(corners[ConvexHull(corners).simplices.ravel()])}}]}]
    keys, random, animation = accessor(times), np.random.default_rng(1), gltf["animations"][0]
    for i in range(count):
        gltf["nodes"].append({"name": f"brick_{i}", "mesh": 0})
        tracks = {"translation": random.uniform(-9, 9, 3) + random.normal(size=3) * times,
                  "rotation": Rotation.from_rotvec(random.normal(size=3) * times).as_quat()}
        for path, values in tracks.items():
            animation["channels"].append({"sampler": len(animation["samplers"]), "target": {"node": i, "path": path}})
            animation["samplers"].append({"input": keys, "output": accessor(values)})
    text = json.dumps({**gltf, "buffers": [{"byteLength": len(blob)}]}).encode()
    text += b" " * (-len(text) % 4)
    Path(sys.argv[3]).write_bytes(struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(blob), len(text), b"JSON") +
                                  text + struct.pack("<I4s", len(blob), b"BIN") + blob)


if __name__ == "__main__":
    main()
