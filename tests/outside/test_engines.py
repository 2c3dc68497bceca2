"""Real engines load a bake through its kit, and show the pieces where they should be."""
import json
import re
import unittest
from typing import Any

import numpy as np
from harness import ROOT, needs_corpus
from kits import BY_ITSELF, TIMES, TURNED, KitTest, corners, moved
from measure import Bake, piece_of
from playback import frames_at, likeness, rewound, silhouette
from scipy.spatial import cKDTree
from timing import CORPUS


class Engines(KitTest):
    def test_three(self) -> None:
        bake = self.collapse("tower", 40, "--engine", "three", "--max-width", 16, "--name", "a #1 é")
        height = bake.rest[bake.piece, 1]
        cases: list[tuple[dict[str, Any], np.ndarray]] = [
            ({"values": {"time": 0}}, corners(bake, 0)),
            ({"values": {"time": 2.05, "delay": 0.5}, "matrix": TURNED.ravel()}, corners(bake, 46.5, TURNED)),
            ({"values": {"speed": BY_ITSELF[0], "startTime": BY_ITSELF[1]}}, corners(bake, 46.5)),
            ({"values": {"time": 2.2}, "shadow": True}, corners(bake, 66)),
            ({"values": {"time": 9}, "middle": (0, -12)}, corners(bake, 119)),  # the standing tower is out of view
            ({"values": {"time": 5.5, "mode": 2}}, corners(bake, 73)),
            ({"values": {"time": 1}, "options": {"pieceTime": "seconds + 0.3 * pivot.y"}},
             corners(bake, frames_at(bake, 1 + 0.3 * height))),
            ({"values": {"time": 9}, "matrix": moved(3).ravel(), "rewind": {"point": (3, 0, 0), "near": 2, "far": 5}},
             corners(bake, rewound(bake, 119, (0, 0, 0), 2, 5), moved(3))),
            ({"values": {"time": 2}, "instances": [{"matrix": moved(-5).ravel(), "delay": 0.8},
                                                   {"matrix": moved(5).ravel(), "delay": 0}]},
             np.vstack([corners(bake, 36, moved(-5)), corners(bake, 60, moved(5))]))]
        shots = [{"middle": (0, 0), **shot} for shot, _ in cases]
        pictures = self.browse("three_kit.mjs", {"manifest": "out/a %231 é.vat.json", "shots": shots})
        for shot, (_, expected), picture in zip(shots, cases, pictures):
            self.assertGreater(likeness(np.array(picture["covered"], bool), silhouette(expected, shot["middle"])),
                               0.98, shot)
        self.assertEqual(pictures[-1]["calls"], 1)

    def assert_three_plays_small(self, *arguments: object) -> None:
        """The plain bake is what the one in bytes, compressed, must look like."""
        self.vatbake("collapse", *arguments, "-o", "plain", "--lods", 3)
        self.vatbake("collapse", *arguments, "-o", "out", "--name", "a", "--lods", 3, "--precision", "byte",
                     "--compress", "--engine", "three")
        self.assert_valid_glb("out/a.glb")
        levels = [Bake(self.folder / "plain", role) for role in ("mesh", "reduced_1", "reduced_2")]
        distances = [0, *(lod["distance"] for lod in levels[0].info["lods"])]
        scale = 9 / levels[0].vertices[:, 1].max()
        matrix = np.diag([scale, scale, scale, 1])
        cases = [(0, 0), (0, 45.5), (0, 70), (1, 45.5), (2, 0)]
        shots = [{"middle": (0, 0), "matrix": matrix.ravel(), "values": {"time": frame / 30},
                  **({"away": 1.05 * distances[level]} if level else {"options": {"lod": 0}})}
                 for level, frame in cases]
        pictures = self.browse("three_kit.mjs", {"manifest": "out/a.vat.json", "shots": shots})
        for (level, frame), picture in zip(cases, pictures):
            self.assertEqual(picture["triangles"], len(levels[level].triangles))
            expected = silhouette(corners(levels[level], frame, matrix), (0, 0))
            self.assertGreater(likeness(np.array(picture["covered"], bool), expected), 0.98, (level, frame))

    def test_three_plays_bytes_compressed_and_switches_lods(self) -> None:
        self.assert_three_plays_small(ROOT / "samples/watchtower/watchtower.glb", "--pieces", 40)

    @needs_corpus
    def test_three_plays_the_church_for_a_phone(self) -> None:
        self.assert_three_plays_small(CORPUS / "buildings/kaykit_church.fbx", "--pieces", 40, "--frames", 96)

    def test_three_fires_events_and_moves_sockets(self) -> None:
        bake = self.wall("three")
        common: dict[str, Any] = {"times": TIMES, "socket": "SOCKET_lamp", "matrix": TURNED.ravel()}
        follows: list[Any] = [{**common, "values": {"delay": 0.5, "mode": mode}} for mode in range(4)]
        follows.append({**common, "instances": [{"matrix": moved(2).ravel(), "delay": 0.5}]})
        found = self.browse("three_kit.mjs", {"manifest": "out/scene_vat.vat.json", "follows": follows})
        for mode in range(4):
            self.assert_hooks(bake, found[mode], mode, TURNED)
        self.assert_hooks(bake, found[4], 0, moved(2) @ TURNED)

    def test_godot_3_fires_events_and_moves_sockets(self) -> None:
        bake = self.wall("godot")
        (self.folder / "out/godot3/times.json").write_text(json.dumps(TIMES))
        self.godot_3("hooks.gd")
        found = json.loads((self.folder / "out/godot3/hooks.json").read_text())
        for mode in range(4):
            self.assert_hooks(bake, found[mode], mode, TURNED)

    def test_three_follows_root_motion(self) -> None:
        self.hound("--engine", "three")
        travels = [{"times": sorted(TIMES), "matrix": TURNED.ravel(), "values": {"delay": 0.5, "mode": mode}}
                   for mode in range(4)]
        self.assert_travels(self.browse("three_kit.mjs", {"manifest": "out/scene_vat.vat.json", "travels": travels}))

    def test_godot_3_follows_root_motion(self) -> None:
        self.hound("--engine", "godot", "--mode", "vertex")
        (self.folder / "out/godot3/times.json").write_text(json.dumps(sorted(TIMES)))
        self.godot_3("travels.gd")
        self.assert_travels(json.loads((self.folder / "out/godot3/travels.json").read_text()))

    def test_godot_3(self) -> None:
        bake = self.collapse("tower", 40, "--engine", "godot", "--max-width", 16)
        said = self.godot_3("shots.gd")
        self.assertEqual(re.findall(r"intact (\w+)", said), ["True", "False", "False", "False", "False"])
        shots = [np.fromfile(self.folder / f"out/godot3/shot{i}.raw", np.uint8)[3::4] > 127 for i in range(5)]
        self.assertEqual(shots[0].sum(), 0)
        matrix = moved(1) @ TURNED
        rebuilt = rewound(bake, 119, (-1, 0, 0), 2, 4)
        for shot, frames, height in zip(shots[1:], (0, 46.5, 119, rebuilt), (0, 0, -11, 0)):
            self.assertGreater(likeness(shot, silhouette(corners(bake, frames, matrix), (0, height))), 0.98, said)

    def test_godot_3_plays_bytes_by_itself_and_switches_lods(self) -> None:
        bake = self.collapse("tower", 40, "--engine", "godot", "--precision", "byte", "--lods", 2)
        distance = bake.info["lods"][0]["distance"]
        (self.folder / "out/godot3/request.json").write_text(json.dumps([*BY_ITSELF, 0.8 * distance, 1.2 * distance]))
        said = self.godot_3("levels.gd")
        self.assertEqual(re.findall(r"shown (.*)", said), ["[True, False]", "[False, True]"])
        for i, level in enumerate((bake, Bake(self.folder / "out", "reduced_1"))):
            shot = np.fromfile(self.folder / f"out/godot3/shot{i}.raw", np.uint8)[3::4] > 127
            self.assertGreater(likeness(shot, silhouette(corners(level, 46.5), (0, 0))), 0.98)

    def test_blender_reads_the_fbx_as_the_glb_is(self) -> None:
        self.vatbake("collapse", ROOT / "samples/watchtower/watchtower.glb", "-o", "out", "--pieces", 1100,
                     "--frames", 2, "--fbx")
        self.blender("blender_fbx.py", self.folder / "out/watchtower_vat.fbx")
        bake, found = Bake(self.folder / "out"), np.load(self.folder / "fbx.npz")
        self.assertEqual(len(found["places"]), bake.triangles.size)
        theirs = np.column_stack([found["places"], found["normals"] / 200, found["uvs"][0] * (1, -1) + (0, 1),
                                  piece_of(found["uvs"][1])])
        ours = np.column_stack([bake.vertices, bake.normals / 200, bake.uvs, bake.piece])
        self.assertLess(np.percentile(cKDTree(ours).query(theirs)[0], 99.9), 1e-4)
        self.assertLess(cKDTree(ours[:, (0, 1, 2, 8)]).query(theirs[:, (0, 1, 2, 8)])[0].max(), 1e-5)
        self.assertEqual(set(found["materials"]), set(self.vatbake("inspect", "out/watchtower_vat.glb")["materials"]))
        self.assertEqual(found["color_sets"], 2)
        self.assertEqual([width > 0 for width in found["image_widths"]], [True] * 4)  # one a textured material


if __name__ == "__main__":
    unittest.main()
