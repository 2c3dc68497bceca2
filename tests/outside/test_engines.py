"""Real engines load a bake through its kit, and show the pieces where they should be."""
import json
import re
import unittest
from typing import Any

import numpy as np
from harness import ROOT, OutsideTest
from measure import Bake, piece_of
from playback import frames_at, likeness, played, rewound, sampled, silhouette
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

# A quarter turn about Y and a scale of 1.5, for row vectors. Three reads the same numbers as columns.
TURNED = np.array([[0, 0, -1.5, 0], [0, 1.5, 0, 0], [1.5, 0, 0, 0], [0, 0, 0, 1]])
# Seconds. With a delay of 0.5 they wait, play, stand still, seek back, and run on into a second lap.
TIMES = [0.2, 1.41, 1.41, 0.9, 2.05, 3.33, 4.4, 5.7, 7.15]


def moved(x: float) -> np.ndarray:
    return np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [x, 0, 0, 1]])


def corners(bake: Bake, frames: object, matrix: np.ndarray = np.eye(4)) -> np.ndarray:
    return (played(bake, frames)[0] @ matrix[:3, :3] + matrix[3, :3])[bake.triangles]


class Engines(OutsideTest):
    def wall(self, engine: str) -> Bake:
        self.vatbake("collapse", "--job", ROOT / "samples/wall/wall.toml", "-o", "out", "--name", "scene_vat",
                     "--engine", engine, "--set", 'sweep.direction="down"')  # the ball alone spares the lamp
        return Bake(self.folder / "out")

    def assert_hooks(self, bake: Bake, steps: Any, mode: int, matrix: np.ndarray) -> None:
        """`steps` holds, for each of TIMES, the events that a kit fired and its socket's matrix."""
        hooks = json.loads((self.folder / "out" / bake.info["files"]["events"]).read_text())
        (socket,) = hooks["sockets"]
        self.assertGreater(np.linalg.norm(np.subtract(socket["frames"][:3], socket["frames"][-7:-4])), 0.1)
        lap = (bake.info["frames"] - 1) / bake.info["fps"]
        dues = [(0.5 + start + max(event["time"], 1e-6), event)
                for start in [[0], [0, lap], [0, 2 * lap], []][mode] for event in hooks["events"]]
        self.assertEqual(any(step["events"] for step in steps), mode != 3)
        for before, now, step in zip([0, *TIMES[:-1]], TIMES, steps, strict=True):
            expected = [[*(np.append(event["position"], 1) @ matrix)[:3], event["piece"]]
                        for due, event in dues if before < due <= now]
            np.testing.assert_allclose(sorted(step["events"], key=lambda event: event[::-1]),
                                       sorted(expected, key=lambda event: event[::-1]), atol=1e-4)
            # The socket rides on its piece, as the textures move it.
            move, turn = sampled(bake, np.array([socket["piece"]]), frames_at(bake, now - 0.5, mode), 0)
            pivot, rotation, pose = bake.rest[socket["piece"], :3], Rotation.from_quat(turn[0]), np.eye(4)
            pose[:3, :3] = (rotation * Rotation.from_quat(socket["frames"][3:7])).as_matrix().T
            pose[3, :3] = pivot + move[0, :3] + rotation.apply(socket["frames"][:3] - pivot)
            np.testing.assert_allclose(np.reshape(step["socket"], (4, 4)), pose @ matrix, atol=0.01)

    def test_three(self) -> None:
        bake = self.collapse("tower", 40, "--engine", "three", "--max-width", 16, "--name", "a #1 é")
        height = bake.rest[bake.piece, 1]
        cases: list[tuple[dict[str, Any], np.ndarray]] = [
            ({"values": {"time": 0}}, corners(bake, 0)),
            ({"values": {"time": 2.05, "delay": 0.5}, "matrix": TURNED.ravel()}, corners(bake, 46.5, TURNED)),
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

    def hound(self, *flags: object) -> None:
        self.vatbake("pack", ROOT / "samples/hound/hound.glb", "-o", "out", "--name", "scene_vat", "--clip", "walk",
                     "--root-motion", "extract", *flags)

    def assert_travels(self, found: Any) -> None:
        """By mode. The hound walks 0.45 m along z in 0.8 s, after a delay of 0.5 s."""
        played = np.maximum(np.array(sorted(TIMES)) - 0.5, 0) / 0.8
        laps = [np.minimum(played, 1), played, 1 - np.abs(played % 2 - 1), -np.minimum(played, 1)]
        for each, expected in zip(found, laps, strict=True):
            self.assertAlmostEqual(each["speed"], 0.45 / 0.8, places=4)
            np.testing.assert_allclose(each["places"], np.outer(0.45 * expected, TURNED[2, :3]), atol=1e-4)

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
