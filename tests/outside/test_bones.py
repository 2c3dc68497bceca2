"""What `bones` writes is valid, and Blender plays both formats as vatbake does."""
import unittest

import numpy as np
from harness import CORPUS, ROOT, OutsideTest, needs_corpus
from measure import Bake
from playback import distance, played

CHARACTERS = CORPUS / "characters"


class Bones(OutsideTest):
    def check(self, clip: str, fps: int, count: int, *arguments: object) -> np.ndarray:
        """Gives every vertex in the first frames. They must be keys, as Blender mixes turns in its own way."""
        for name in ("a.glb", "a.fbx"):
            self.vatbake("bones", *arguments, "-o", name, "--fps", fps)
            self.vatbake("verify", name)
        self.assert_valid_glb("a.glb")
        self.vatbake("pack", "a.glb", "-o", "out", "--clip", clip, "--mode", "vertex", "--fps", fps,
                     "--set", "looping_clips=[]")
        bake = Bake(self.folder / "out")
        ours = np.array([played(bake, frame)[0] for frame in range(count)])
        self.blender("blender_play.py", clip, count, fps, "a.glb", "a.fbx")
        for name in ("a.glb", "a.fbx"):
            worst = max(map(distance, ours, np.load(self.folder / f"{name}.npy")))
            self.assertLess(worst, 2e-4 * np.ptp(ours[0], axis=0).max(), name)
        return ours

    def test_the_warrior(self) -> None:
        self.check("attack", 30, 48, "--job", ROOT / "samples/warrior/warrior.toml")

    @needs_corpus
    def test_the_fox(self) -> None:
        self.check("Run", 24, 16, CHARACTERS / "Fox.glb", "--clip", "Run",
                   "--chain", "b_Tail01_012:b_Tail03_014", "--loop")

    @needs_corpus
    def test_clips_from_one_fbx_drive_the_skin_of_another(self) -> None:
        frames = self.check("jog", 30, 24, CHARACTERS / "ozz_pab_arnaud.fbx", "--chain", "Neck:Head",
                            "--clips-from", CHARACTERS / "ozz_pab_locomotions.fbx")
        np.testing.assert_allclose(frames[..., 1].max(axis=1), 1.7, atol=0.15)  # upright throughout
        self.assertGreater(frames[-1, :, 2].mean() - frames[0, :, 2].mean(), 2)

    @needs_corpus
    def test_a_vrm_swings_in_wind_and_after_a_turn(self) -> None:
        turn = 'node=[{kind="modify", bones="pelvis_Armature", axes="model", rotate=[[0,0,0,0], [0.3,0,90,0]]}]'
        for setting in ("wind=[{speed=6}]", turn):
            frames = self.check("still", 30, 24, CHARACTERS / "Godette_vrm_v4.vrm", "--set", setting)
            self.assertGreater(np.abs(frames[8:] - frames[8]).max(), 0.005, setting)


if __name__ == "__main__":
    unittest.main()
