"""What the tests of the kits in real engines share."""
import json
from typing import Any

import numpy as np
from harness import ROOT, OutsideTest
from measure import Bake
from playback import frames_at, played, sampled
from scipy.spatial.transform import Rotation

# A quarter turn about Y and a scale of 1.5, for row vectors. Three reads the same numbers as columns.
TURNED = np.array([[0, 0, -1.5, 0], [0, 1.5, 0, 0], [1.5, 0, 0, 0], [0, 0, 0, 1]])
# Seconds. With a delay of 0.5 they wait, play, stand still, seek back, and run on into a second lap.
TIMES = [0.2, 1.41, 1.41, 0.9, 2.05, 3.33, 4.4, 5.7, 7.15]
# A speed and a start time that show second 1.55, for as long as an engine's clock can run in a test.
BY_ITSELF = (1e-5, -1.55e5)


def moved(x: float) -> np.ndarray:
    return np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [x, 0, 0, 1]])


def corners(bake: Bake, frames: object, matrix: np.ndarray = np.eye(4)) -> np.ndarray:
    return (played(bake, frames)[0] @ matrix[:3, :3] + matrix[3, :3])[bake.triangles]


class KitTest(OutsideTest):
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
