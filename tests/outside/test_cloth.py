"""What `cloth` writes, played by readers that share no code with it."""
import unittest

import numpy as np
from harness import OutsideTest, needs_corpus
from measure import Bake
from scipy.spatial import cKDTree
from skinning import Character, Skin, depths_inside
from timing import CORPUS, ROOT

MAGE = CORPUS / "characters/kaykit_Mage.glb"
MAGE_HEIGHT = 2.2  # m, without his hat
CAPE_LENGTH = 1.18  # m


class Cloth(OutsideTest):
    def bake(self, *arguments: object) -> dict:
        report = self.vatbake("cloth", *arguments)
        self.assertEqual([note for note in report["notes"] if note["level"] == "warning"], [])
        self.vatbake("verify", report["manifest"])
        return report

    def test_a_flags_loop_has_no_seam_and_can_be_made_small(self) -> None:
        flag = (ROOT / "samples/flag/flag.glb", "--wind", 7, "--loop", "--frames", 45)
        self.bake(*flag, "-o", "plain")
        plain = Bake(self.folder / "plain")
        frames = np.array([plain.posed(frame) for frame in range(45)])
        steps = np.linalg.norm(frames - np.roll(frames, 1, axis=0), axis=2).max(axis=1)
        self.assertLessEqual(steps[0], steps[1:].max())

        self.bake(*flag, "-o", "small", "--precision", "byte", "--lods", 2)
        small = Bake(self.folder / "small")
        self.assertLess(cKDTree(frames[20]).query(small.posed(20))[0].max(), 0.001)
        self.assertLess(len(Bake(self.folder / "small", "reduced_1").triangles), 0.6 * len(plain.triangles))
        self.bake(*flag, "-o", "packed", "--compress")
        self.assertLess(*((self.folder / name / "flag_vat.glb").stat().st_size for name in ("packed", "plain")))

    @needs_corpus
    def test_sixteen_bones_follow_the_mages_cape_and_keep_it_out_of_him(self) -> None:
        clips = ["Running_A", "Jump_Full_Short", "2H_Melee_Attack_Spin"]
        mage = (MAGE, *(f"--clip={clip}" for clip in clips))
        self.assertEqual(self.bake(*mage, "-o", "mage.glb")["bones"], 16)
        self.assert_valid_glb("mage.glb")
        self.bake(*mage, "-o", "textures")
        rigged, simulated = Character(self.folder / "mage.glb"), Bake(self.folder / "textures")
        skin = Skin(rigged)
        is_free = skin.share_of("^Mage_Cape_bone") > 0
        body = skin.triangles[~is_free[skin.triangles].any(axis=1)]
        is_free &= skin.posed(rigged.worlds()[:, 0])[:, 1] < 1.19  # the top row is modelled inside his collar
        self.assertGreater(is_free.sum(), 40)
        for clip in simulated.info["clips"]:
            error = depth = 0.0
            worlds = rigged.worlds(clip["name"], np.arange(clip["frames"]) / simulated.info["fps"])
            for frame, pose in enumerate(worlds.swapaxes(0, 1)):
                points = skin.posed(pose)
                error = max(error, cKDTree(simulated.posed(clip["first"] + frame)).query(points[is_free])[0].max())
                depth = max(depth, depths_inside(points[is_free], points[body]).max())
            print(f"{clip['name']}: {1000 * error:.1f} mm from the simulation, {1000 * depth:.1f} mm in the body")
            self.assertLess(error, 0.02 * CAPE_LENGTH, clip["name"])
            self.assertLess(depth, 0.01 * MAGE_HEIGHT, clip["name"])


if __name__ == "__main__":
    unittest.main()
