"""The preview page, in Chromium."""
import base64
import json
import unittest
from typing import Any

import numpy as np
from harness import HERE, ROOT, OutsideTest

GLOW = {"name": "glow", "emissiveFactor": [1, 0, 0], "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}}
GLASS = {"name": "glass", "alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 0.3]}}


def cubes(materials: dict[str, Any], moves: dict[str, list[float]]) -> str:
    """A glTF with a cube of each material, in a row. Each clip takes the first cube through three places on x."""
    corners = np.array([[i & 1, i >> 1 & 1, i >> 2] for i in range(8)], np.float32)
    faces = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
    arrays = [corners[[face[i] for face in faces for i in (0, 1, 2, 0, 2, 3)]], np.array([[0], [0.5], [1]], np.float32),
              *(np.array([[x, 0, 0] for x in xs], np.float32) for xs in moves.values())]
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": list(range(len(materials)))}],
        "nodes": [{"name": name, "mesh": i, "translation": [2 * i, 0, 0]} for i, name in enumerate(materials)],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": i}]} for i in range(len(materials))],
        "materials": list(materials.values()),
        "animations": [{"name": name, "samplers": [{"input": 1, "output": 2 + i}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}
                       for i, name in enumerate(moves)],
        "buffers": [{"byteLength": array.nbytes,
                     "uri": "data:application/octet-stream;base64," + base64.b64encode(array.tobytes()).decode()}
                    for array in arrays],
        "bufferViews": [{"buffer": i, "byteLength": array.nbytes} for i, array in enumerate(arrays)],
        "accessors": [{"bufferView": i, "componentType": 5126, "count": len(array), "min": array.min(0).tolist(),
                       "max": array.max(0).tolist(), "type": "VEC3" if array.shape[1] == 3 else "SCALAR"}
                      for i, array in enumerate(arrays)]})


class Preview(OutsideTest):
    def test_every_control_works_offline(self) -> None:
        name = "a&amp; {{script}} 'b'"
        self.collapse("tower", 40, "--name", name)
        self.vatbake("preview", "out", "-o", "page.html")
        self.call("node", HERE / "web/preview_controls.mjs", "page.html", name)

    def test_what_an_artist_needs_of_it(self) -> None:
        stem = "CharacterArmature|CharacterArmature|"
        (self.folder / "panes.gltf").write_text(cubes({"lamp": GLOW, "pane": GLASS}, {"nudge": [0, 0.01, 0]}))
        (self.folder / "loops.gltf").write_text(cubes({"lamp": GLOW},
                                                      {stem + "Sway": [0, 0.1, 0], stem + "Leave": [0, 9, 30]}))
        self.vatbake("pack", "panes.gltf", "-o", "panes")
        self.vatbake("pack", "loops.gltf", "-o", "loops", "--set", "looping_clips=*Sway")
        self.vatbake("collapse", ROOT / "samples/wall/wall.glb", "-o", "wall", "--exclude", "ball", "--frames", 60,
                     "--floor", "ground", "--gravity-scale", 1, "--events", 80,
                     "--set", "blast={time=0.2,position=[0,1.7,-0.6],radius=1.2}",
                     "--set", "sweep.sphere={center=[1,2,0],radius=2,duration=0.5}")
        self.vatbake("bones", ROOT / "samples/warrior/warrior.glb", "-o", "bones.glb", "--chain", "ponytail_1",
                     "--clip", "attack")
        for bake in ("panes", "loops", "wall", "bones.glb"):
            self.vatbake("preview", bake, "-o", bake.removesuffix(".glb") + ".html", "--color", "material")
        self.call("node", HERE / "web/preview_faults.mjs")


if __name__ == "__main__":
    unittest.main()
