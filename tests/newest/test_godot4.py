"""Godot 4 imports the kit and plays it, on Forward+ and on Compatibility. Run it with ./dev test --newest."""
import base64
import json
import shutil
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from harness import ROOT
from kits import BY_ITSELF, TIMES, TURNED, KitTest, corners, moved
from measure import Bake
from plates import linear, plate
from playback import SIDE, likeness, played, silhouette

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
            ({"values": {"speed": BY_ITSELF[0], "start_time": BY_ITSELF[1]}}, corners(bake, 46.5)),
            ({"values": {"time": 9}, "height": -12}, corners(bake, 119)),
            ({"values": {"time": 2}, "instances": [[-5, 0.8, 0, 0, 0], [5, 0, 0, 0, 0]]},
             np.vstack([corners(bake, 36, moved(-5)), corners(bake, 60, moved(5))]))])

    def test_vertex_and_bone_mode(self) -> None:
        for mode, precision in (("vertex", "float"), ("bone", "half"), ("bone", "byte")):
            with self.subTest(mode=mode, precision=precision):
                shutil.rmtree(self.folder / "out", ignore_errors=True)
                self.vatbake("pack", ROOT / "samples/warrior/warrior.glb", "-o", "out", "--name", "scene_vat",
                             "--mode", mode, "--scale", 7, "--clip", "idle", "--clip", "attack", "--engine", "godot",
                             "--precision", precision)
                bake = Bake(self.folder / "out")
                attack = {"clip": "attack", "mode": 0, "time": 14.5 / bake.info["fps"]}
                self.assert_shots([({"values": attack, "height": 7}, played(bake, 14.5, 1)[0][bake.triangles]),
                                   ({"height": 7}, played(bake, 0)[0][bake.triangles])])

    def test_bytes_lods_and_a_name_that_ends_in_an_import_suffix(self) -> None:
        self.vatbake("collapse", ROOT / "samples/watchtower/watchtower.glb", "-o", "out", "--name", "mill_wheel",
                     "--engine", "godot", "--precision", "byte", "--lods", 3, "--scale", 0.6)
        levels = [Bake(self.folder / "out", role) for role in ("mesh", "reduced_1", "reduced_2")]
        distances = [lod["distance"] for lod in levels[0].info["lods"]]
        for found in self.drive([{"do": "level", "name": "mill_wheel", "away": away, "values": {"time": 1.55}}
                                 for away in (0.7 * distances[0], 1.3 * distances[0], 1.3 * distances[1])]):
            for level, (count, picture) in zip(levels, found, strict=True):
                self.assertEqual(count, len(level.triangles))
                self.assertGreater(likeness(pixels_of(picture)[:, 3] > 127,
                                            silhouette(corners(level, 46.5), (0, 0))), 0.97)

    def test_the_look_is_what_gltf_says(self) -> None:
        quadrants = np.kron([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]], np.ones((32, 32, 1)))
        ramp = np.dstack([np.zeros((4, 256, 3)), np.tile(np.arange(256), (4, 1))])
        turn = {"KHR_texture_transform": {"rotation": np.pi / 2, "offset": [0, 1]}}
        matte = {"metallicFactor": 0, "baseColorFactor": [0.5, 0.5, 0.5, 1]}
        plates = {
            "cut": plate({"alphaMode": "MASK", "alphaCutoff": 0.25, "emissiveFactor": [1, 1, 1],
                          "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
                          "emissiveTexture": {"index": 1, "texCoord": 1, "extensions": turn}}, [ramp, quadrants]),
            "plain": plate({"pbrMetallicRoughness": matte}, []),
            "mapped": plate({"pbrMetallicRoughness": matte, "occlusionTexture": {"index": 0, "strength": 0.5},
                             "normalTexture": {"index": 1, "scale": 0.5}},
                            [np.zeros((4, 4, 3)), np.full((4, 4, 3), (238, 128, 191))])}  # leaning by 60°
        for name, text in plates.items():
            (self.folder / f"{name}.gltf").write_text(text)
            self.vatbake("pack", f"{name}.gltf", "-o", "out", "--name", name, "--engine", "godot")
        looks = [("cut", False), ("plain", False), ("mapped", False), ("plain", True), ("mapped", True)]
        for found in self.drive([{"do": "look", "name": name, "sun": sun} for name, sun in looks]):
            cut, *others = (pixels_of(picture).reshape(SIDE, SIDE, 4)[::-1] for picture in found)
            self.assertAlmostEqual((cut[..., 3] > 127).mean(), 0.75, delta=0.02)
            # Set 1 is (1 − u, v), and the transform takes (s, t) to (t, 1 − s): so the image is transposed.
            np.testing.assert_allclose(cut[80::96, 80::96, :3], quadrants[::32, ::32].transpose(1, 0, 2), atol=30)
            shade, occluded, sunlit, leaning = (linear(picture[128, 128, 1]) for picture in others)
            self.assertAlmostEqual(occluded / shade, 0.5, delta=0.05)
            # At half strength it leans by 41° in glTF and by 30° in Godot, which mixes the normals.
            self.assertAlmostEqual(leaning / sunlit, np.cos(np.radians(35)), delta=0.08)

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
