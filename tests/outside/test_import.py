"""Files that other programs wrote come in at the right size, axes and winding."""
import json
import os
import shutil
import time
import unittest
from typing import Any

import numpy as np
from harness import ROOT, OutsideTest
from measure import Bake
from playback import played
from scipy.spatial import cKDTree
from timing import run_once

FIXTURES = ROOT / "tests/fixtures/import"


class Import(OutsideTest):
    def test_every_export_of_one_scene_gives_the_same_pieces(self) -> None:
        self.blender("blender_exports.py")
        self.call("gltfpack", "-i", "scene.glb", "-o", "quantised.glb", "-kn", "-km")
        self.call("gltfpack", "-i", "scene.glb", "-o", "meshopt.glb", "-kn", "-km", "-cc")
        self.call("gltfpack", "-i", "scene.glb", "-o", "meshopt.gltf", "-kn", "-km", "-c")
        self.call("draco_transcoder", "-i", "scene.glb", "-o", "draco.glb", "-qp", 16)
        expected = np.load(self.folder / "vertices.npy")
        for name in ("scene.glb", "scene.gltf", "y_up.fbx", "z_up.fbx", "x_down.fbx", "scene.obj", "quantised.glb",
                     "meshopt.glb", "meshopt.gltf", "draco.glb"):
            with self.subTest(name):
                self.vatbake("collapse", name, "-o", "out", "--name", "a", "--split", "nodes", "--frames", 2)
                bake = Bake(self.folder / "out")
                self.assertEqual(bake.info["pieces"], 3)
                self.assertLess(cKDTree(bake.vertices).query(expected)[0].max(), 1e-3)
                self.assertLess(cKDTree(expected).query(bake.vertices)[0].max(), 1e-3)
                a, b, c = (bake.vertices[bake.triangles[:, k]] for k in range(3))
                outward = (np.cross(b - a, c - a) * (a - bake.rest[bake.piece[bake.triangles[:, 0]], :3])).sum(axis=1)
                self.assertGreater(outward.min(), 0)
                self.assertEqual(sorted(self.vatbake("inspect", "out/a.glb")["materials"]), ["left", "right"])
                self.assert_valid_glb("out/a.glb")

    def test_draco_keeps_stepped_keys_and_spring_bones(self) -> None:
        self.call("draco_transcoder", "-i", FIXTURES / "bl_loop.glb", "-o", "steps.gltf")
        gltf = json.loads((self.folder / "steps.gltf").read_text())
        self.assertIn("KHR_draco_mesh_compression", gltf["extensionsRequired"])
        for sampler in gltf["animations"][0]["samplers"]:
            sampler["interpolation"] = "STEP"
        (self.folder / "steps.gltf").write_text(json.dumps(gltf))
        hair = len(gltf["nodes"])
        gltf["nodes"] += [{"name": "hair", "children": [hair + 1]}, {"name": "tip", "translation": [0.3, 0, 0]}]
        gltf["scenes"][0]["nodes"].append(hair)
        gltf["extensions"] = {"VRM": {"secondaryAnimation": {"boneGroups": [{"bones": [hair], "gravityPower": 1}]}}}
        gltf["extensionsUsed"].append("VRM")
        (self.folder / "hair.gltf").write_text(json.dumps(gltf))
        self.vatbake("pack", "steps.gltf", "-o", "out", "--fps", 96)
        bake = Bake(self.folder / "out")
        frames = [played(bake, frame)[0] for frame in (5, 7, 9)]  # the keys are 4 frames apart
        np.testing.assert_array_equal(frames[0], frames[1])
        self.assertGreater(np.abs(frames[2] - frames[1]).max(), 1e-3)
        self.vatbake("bones", "hair.gltf", "-o", "hair.glb")  # it fails if there is nothing to swing
        self.assert_valid_glb("hair.glb")

    def test_blender_sees_an_fbx_with_the_colours_tiling_and_opacity_of_its_source(self) -> None:
        def seen_in_blender(name: str) -> Any:
            self.vatbake("bones", FIXTURES / name, "-o", "a.fbx", "--chain", "cube")
            self.blender("blender_material.py", "a.fbx")
            return json.loads((self.folder / "material.json").read_text())

        seen = seen_in_blender("material.gltf")
        np.testing.assert_allclose([seen["color"], *seen["scale"], seen["rotation"]], [0.2, 2, 3, 1], atol=0.005)
        self.assertEqual(seen_in_blender("webp_file.gltf")["alpha"], 1)

    def test_the_memory_estimate_of_vertex_mode_is_above_its_peak(self) -> None:
        pack = [os.environ["VATBAKE"], "pack", ROOT / "samples/warrior/warrior.glb", "--mode", "vertex", "--fps", 240]
        choices: list[list[object]] = [[], ["--max-width", 1000, "--power-of-two"], ["--engine", "godot"]]
        for i, flags in enumerate(choices):
            with self.subTest(flags=flags):
                command = [*pack, "-o", self.folder / str(i), *flags]
                peak = run_once(command).megabytes * 1e6 / 2**20
                with self.assertRaisesRegex(SystemExit, "MiB of memory"):
                    run_once([*command, "--max-memory", int(peak)])
                run_once([*command, "--max-memory", int(1.5 * peak)])

    def test_make_and_ninja_rebuild_in_folders_whose_names_are_their_syntax(self) -> None:
        bake = f"{os.environ['VATBAKE']} fracture a.gltf -o a.glb --pieces 2 --depfile a.d"
        top = self.folder
        for letter in "=|;'&":
            for tool in ("make", "ninja"):
                with self.subTest(letter=letter, tool=tool):
                    self.folder = top / f"{tool}{letter}b"
                    self.folder.mkdir()
                    (self.folder / "Makefile").write_text(f"a.glb:\n\t{bake}\n-include a.d\n")
                    (self.folder / "build.ninja").write_text(
                        f"rule r\n  command = {bake}\n  depfile = a.d\nbuild a.glb: r\n")
                    baked = []
                    for is_saved in (True, False, True):
                        if is_saved:
                            time.sleep(0.05)  # past the clock's tick
                            shutil.copy(FIXTURES / "long.gltf", self.folder / "a.gltf")
                        baked.append("fracture" in self.call(tool))
                    self.assertEqual(baked, [True, False, True])


if __name__ == "__main__":
    unittest.main()
