"""Writes blend.gltf, a skeleton of 50 bones with 24 cycles, and blend.toml, which mixes them all for a minute.

usage: make_blend.py FOLDER
"""
import json
import sys
from pathlib import Path

import numpy as np

BONES, CLIPS = 50, 24

folder, random = Path(sys.argv[1]), np.random.default_rng(1)
blob, accessors = bytearray(), list[dict[str, object]]()


def stored(values: np.ndarray, kind: str) -> int:
    accessors.append({"bufferView": 0, "byteOffset": len(blob), "componentType": 5126, "count": len(values),
                      "type": kind})
    blob.extend(values.astype("<f4").tobytes())
    return len(accessors) - 1


def cycle(name: str, keys: int) -> dict[str, object]:
    times, samplers = stored(np.arange(keys + 1) / 30, "SCALAR"), []
    for _ in range(BONES):
        turns = np.sin(np.linspace(0, 2 * np.pi, keys + 1)[:, None] + random.uniform(0, 6, 4)) * 0.2 + (0, 0, 0, 1)
        samplers.append({"input": times, "output": stored(turns / np.linalg.norm(turns, axis=1)[:, None], "VEC4")})
    return {"name": name, "samplers": samplers,
            "channels": [{"sampler": i, "target": {"node": i, "path": "rotation"}} for i in range(BONES)]}


nodes = [{"name": f"bone_{i}", "translation": [0, 0.1, 0], "children": list(range(2 * i + 1, min(2 * i + 3, BONES)))}
         for i in range(BONES)]
animations = [cycle(f"cycle_{i}", 24 + i) for i in range(CLIPS)]
(folder / "blend.bin").write_bytes(blob)
(folder / "blend.gltf").write_text(json.dumps({
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes, "animations": animations,
    "accessors": accessors, "bufferViews": [{"buffer": 0, "byteLength": len(blob)}],
    "buffers": [{"uri": "blend.bin", "byteLength": len(blob)}]}))
samples = ", ".join(f'{{clip = "cycle_{i}", weight = [[0, {1 + i}], [60, {CLIPS - i}]]}}' for i in range(CLIPS))
(folder / "blend.toml").write_text(f"""input = "blend.gltf"
fps = 30
new_clip = [{{name = "mix", duration = 60}}]
node = [{{kind = "blend", samples = [{samples}]}}]
""")
