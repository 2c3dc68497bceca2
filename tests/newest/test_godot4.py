"""Godot 4 imports the kit and plays it, on Forward+ and on Compatibility. Run it with ./dev test --newest."""
import base64
import json
import shutil
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from harness import ROOT
from kits import TIMES, TURNED, KitTest, corners, moved
from measure import Bake
from playback import likeness, played, silhouette

NEWEST = Path(__file__).resolve().parent
RENDERERS = ("forward_plus", "gl_compatibility")


def pixels_of(picture: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(picture), np.uint8).reshape(-1, 4).astype(int)


class Godot4(KitTest):
    def drive(self, requests: list[dict[str, Any]], renderers: tuple[str, ...] = RENDERERS) -> list[Any]:
        """Imports the kit in out/, and gives what drive.gd finds on each renderer."""
        project = self.folder / "out/godot4"
        shutil.copy(NEWEST / "drive.gd", project)
        (project / "project.godot").write_text("config_version=5\n")
        (project / "request.json").write_text(json.dumps(requests))
        inside = ("sh", "-c", '"$@" 2>&1', "-", NEWEST / "root.sh", project, "timeout", 200)
        self.assertNotRegex(self.call(*inside, "godot", "--headless", "--import"), "SCRIPT ERROR")
        found = []
        for renderer in renderers:
            said = self.call(*inside, "xvfb-run", "-a", "godot", "--audio-driver", "Dummy", "--rendering-method",
                             renderer, "-s", "drive.gd")
            self.assertRegex(said, "Forward\\+" if renderer == "forward_plus" else "Compatibility")
            self.assertNotRegex(said, "SCRIPT ERROR|SHADER ERROR")
            found.append(json.loads((project / "found.json").read_text()))
        return found

    def assert_shots(self, cases: list[tuple[dict[str, Any], np.ndarray]]) -> None:
        """Each is a request for a shot, and the corners of the triangles that it must show."""
        for pictures in self.drive([{"do": "shot", "name": "scene_vat", **shot} for shot, _ in cases]):
            for (shot, expected), picture in zip(cases, pictures, strict=True):
                self.assertGreater(likeness(pixels_of(picture)[:, 3] > 127,
                                            silhouette(expected, (0, shot.get("height", 0)))), 0.97, shot)

    def test_a_collapse_alone_and_in_a_multimesh(self) -> None:
        bake = self.collapse("tower", 40, "--engine", "godot", "--max-width", 16)
        self.assert_shots([
            ({}, corners(bake, 0)),
            ({"values": {"time": 2.05, "delay": 0.5}, "turned": True}, corners(bake, 46.5, TURNED)),
            ({"values": {"time": 9}, "height": -12}, corners(bake, 119)),
            ({"values": {"time": 2}, "instances": [[-5, 0.8, 0, 0, 0], [5, 0, 0, 0, 0]]},
             np.vstack([corners(bake, 36, moved(-5)), corners(bake, 60, moved(5))]))])

    def test_vertex_and_bone_mode(self) -> None:
        for mode in ("vertex", "bone"):
            with self.subTest(mode=mode):
                shutil.rmtree(self.folder / "out", ignore_errors=True)
                self.vatbake("pack", ROOT / "samples/warrior/warrior.glb", "-o", "out", "--name", "scene_vat",
                             "--mode", mode, "--scale", 7, "--clip", "idle", "--clip", "attack", "--engine", "godot")
                bake = Bake(self.folder / "out")
                attack = {"clip": "attack", "mode": 0, "time": 14.5 / bake.info["fps"]}
                self.assert_shots([({"values": attack, "height": 7}, played(bake, 14.5, 1)[0][bake.triangles]),
                                   ({"height": 7}, played(bake, 0)[0][bake.triangles])])

    def test_events_and_sockets(self) -> None:
        bake = self.wall("godot")
        (found,) = self.drive([{"do": "follow", "name": "scene_vat", "turned": True, "times": TIMES,
                                "socket": "SOCKET_lamp", "values": {"delay": 0.5, "mode": mode}} for mode in range(4)],
                              RENDERERS[:1])
        for mode in range(4):
            self.assert_hooks(bake, found[mode], mode, TURNED)

    def test_root_motion(self) -> None:
        self.hound("--engine", "godot")
        (found,) = self.drive([{"do": "follow", "name": "scene_vat", "turned": True, "times": sorted(TIMES),
                                "values": {"delay": 0.5, "mode": mode}} for mode in range(4)], RENDERERS[:1])
        self.assert_travels([{"speed": steps[0]["speed"], "places": [step["socket"][3][:3] for step in steps]}
                             for steps in found])

    def test_stages_dust_and_rubble(self) -> None:
        self.vatbake("collapse", "--job", ROOT / "samples/watchtower/siege.toml", "-o", "out", "--name", "siege",
                     "--engine", "godot")
        for (found,) in self.drive([{"do": "stages", "name": "siege"}]):
            steps = found["steps"]
            self.assertEqual([step["clip"] for step in steps[::2]], ["hit", "breach", "fall"])
            self.assertEqual(sum(step["fired"] for step in steps), 150)
            self.assertEqual([(step["rubble"], step["solid"]) for step in steps], [(False, False)] * 5 + [(True, True)])
            alphas = [pixels_of(step["picture"])[:, 3] for step in steps]
            self.assertEqual([((alpha > 5) & (alpha < 250)).sum() > 200 for alpha in alphas], [True, False] * 3)
            pop = np.abs(pixels_of(steps[-1]["picture"]) - pixels_of(found["without_rubble"])).max(axis=1) > 8
            self.assertLess(pop.sum(), 0.01 * (alphas[-1] > 0).sum())


if __name__ == "__main__":
    unittest.main()
