"""Packed animation against the programs that made it, or that play its source."""
import shutil
import unittest

import numpy as np
from harness import CORPUS, ROOT, OutsideTest, needs_corpus
from measure import Bake
from playback import distance, likeness, played, silhouette

WARRIOR = ROOT / "samples/warrior/warrior.glb"


class Pack(OutsideTest):
    def pack(self, model: object, *flags: object) -> Bake:
        self.vatbake("pack", model, "-o", "out", "--name", "a", *flags)
        self.vatbake("verify", "out")
        self.assert_valid_glb("out/a.glb")
        return Bake(self.folder / "out")

    def test_blenders_simulation_packs_from_both_formats(self) -> None:
        self.blender("blender_tumble.py")
        expected = np.load(self.folder / "vertices.npy")
        for name in ("tumble.glb", "tumble.fbx"):
            bake = self.pack(name)
            self.assertEqual([bake.info[key] for key in ("mode", "pieces", "frames")], ["rigid", 304, len(expected)])
            worst = max(distance(played(bake, frame)[0], points) for frame, points in enumerate(expected))
            self.assertLess(worst, 1e-4 * np.ptp(expected[0], axis=0).max(), name)

    def check_against_three(self, name: str, mode: str, *flags: object) -> None:
        bake = self.pack(name, *flags)
        self.assertEqual(bake.info["mode"], mode)
        clips, fps = bake.info["clips"], bake.info["fps"]
        lengths = self.browse("three_source.mjs", {"model": name, "moments": [(clip["name"], 0) for clip in clips]})
        frames = [(i, frame) for i, clip in enumerate(clips) for frame in range(0, clip["frames"], 11)]
        steps = [length["duration"] / clip["frames"] if clip["loop"] else 1 / fps
                 for clip, length in zip(clips, lengths)]
        moments = [(clips[i]["name"], frame * steps[i]) for i, frame in frames]
        for (i, frame), theirs in zip(frames, self.browse("three_source.mjs", {"model": name, "moments": moments})):
            error = distance(played(bake, frame, i)[0] + bake.info["origin"], np.array(theirs["points"]))
            self.assertLess(error, 1e-4 * np.ptp(lengths[0]["points"], axis=0).max(), (name, clips[i]["name"], frame))

    def test_the_warrior_plays_as_three_plays_it(self) -> None:
        shutil.copy(WARRIOR, self.folder)
        self.check_against_three("warrior.glb", "bone")
        self.check_against_three("warrior.glb", "vertex", "--mode", "vertex", "--clip", "run")

    @needs_corpus
    def test_characters_of_the_corpus_play_as_three_plays_them(self) -> None:
        shutil.copytree(CORPUS / "characters", self.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        self.folder.chmod(0o700)
        self.check_against_three("Fox.glb", "bone")
        self.check_against_three("Fox.glb", "vertex", "--mode", "vertex")
        self.check_against_three("RobotExpressive.glb", "bone")
        self.check_against_three("MorphStressTest.gltf", "vertex")
        self.check_against_three("interpolation_test.gltf", "rigid")

    def test_three_shows_a_thousand_each_at_its_own_time_in_one_call_a_material(self) -> None:
        fox = CORPUS / "characters/Fox.glb"
        bake = self.pack(*((fox, "--scale", 0.01) if fox.exists() else (WARRIOR,)), "--engine", "three")
        clips, random, instances, corners = bake.info["clips"], np.random.default_rng(1), [], []
        for i in range(1000):
            near = i < 25  # large enough to tell one pose from another
            matrix = np.array([[0, 0, -1, 0], [0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]) * (1.8 if near else 0.2)
            matrix[3] = (i % 5 * 4 - 8, i // 5 * 3.6 - 8, 0, 1) if near else (i % 65 * 0.3 - 9.6, -9.7, i // 65, 1)
            (a, b), shares, fade = random.integers(0, len(clips), 2), random.uniform(0, 0.95, 2), i % 2 * 0.4
            frames = shares * (clips[a]["frames"] - 1, clips[b]["frames"] - 1)
            delays = 9 - frames / bake.info["fps"]
            instances.append({"matrix": matrix.ravel(), "clip": clips[a]["name"], "delay": delays[0],
                              "nextClip": clips[b]["name"], "nextDelay": delays[1], "fade": fade})
            if near:
                places = played(bake, frames[0], a, frames[1], b, fade)[0]
                corners.append((places @ matrix[:3, :3] + matrix[3, :3])[bake.triangles])
        (picture,) = self.browse("three_kit.mjs", {"manifest": "out/a.vat.json", "shots": [
            {"middle": (0, 0), "values": {"time": 9}, "instances": instances}]})
        covered, low = np.array(picture["covered"], bool), 256 * 14  # the rows of the small ones
        self.assertGreater(likeness(covered[low:], silhouette(np.vstack(corners), (0, 0))[low:]), 0.98)
        self.assertGreater(covered[:low].sum(), 256)
        self.assertEqual(picture["calls"], len(self.vatbake("inspect", "out/a.glb")["materials"]))


if __name__ == "__main__":
    unittest.main()
