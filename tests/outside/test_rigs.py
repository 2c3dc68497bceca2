"""`bones` on real rigs with nothing typed, measured on the skin by a player that shares no code with it."""
import os
import unittest
from collections.abc import Iterator

import numpy as np
from harness import CORPUS, OutsideTest, needs_corpus
from skinning import Character, Skin, deepest_beyond, depths_inside

CHARACTERS = CORPUS / "characters"
HUSKY, FOX, VRM, LIBRARY = (CHARACTERS / name for name in (
    "quaternius_Husky.glb", "Fox.glb", "Godette_vrm_v4.vrm", "AnimationLibrary_Godot_Standard.gltf"))


def intrusions(character: Character, swinging: str, stride: int, bases: str) -> Iterator[tuple[str, float, float]]:
    """By clip: how far the swinging skin enters the body, beyond its depth at rest, and the ground. In heights.

    The skin of the bones in `bases` grows out of the body and goes into the ground with it, so it is measured from
    the body's lowest point.
    """
    skin = Skin(character)
    rest = skin.posed(character.worlds()[:, 0])
    height = np.ptp(rest[:, 1])
    swings = skin.share_of(swinging) > 0.5
    body = skin.triangles[~swings[skin.triangles].any(axis=1)]
    chosen = np.flatnonzero(swings)[np.unique(rest[swings].round(6), axis=0, return_index=True)[1]]
    is_base = skin.share_of(bases)[chosen] > 0.5
    at_rest = np.concatenate([depths_inside(rest[part], rest[body]) for part in np.array_split(chosen, 20)])
    for clip in character.clips:
        worlds = character.worlds(clip, character.key_times(clip)[::stride])
        poses = [skin.posed(pose) for pose in worlds.swapaxes(0, 1)]
        yield (clip, max(deepest_beyond(pose[chosen], pose[body], at_rest) for pose in poses) / height,
               max((is_base * min(pose[~swings, 1].min(), 0) - pose[chosen, 1]).max() for pose in poses) / height)


def slides(source: Character, own: str, target: Character, other: str, clip: str) -> Iterator[tuple[float, float]]:
    """How far a joint goes over the ground in each of the two, for each time that it is planted in the source."""
    times = source.key_times(clip)
    path, copy = (each.worlds(clip, times)[each.names.index(bone), :, :3, 3]
                  for each, bone in ((source, own), (target, other)))
    planted = np.flatnonzero(path[:, 1] < source.worlds()[source.names.index(own), 0, 1, 3] + 0.02)
    for run in np.split(planted, np.flatnonzero(np.diff(planted) > 1) + 1) if len(planted) else []:
        before, after = (np.linalg.norm(np.diff(each[run][:, ::2], axis=0), axis=1).sum() for each in (path, copy))
        yield before, after


@needs_corpus
class Rigs(OutsideTest):
    def bake(self, *arguments: object) -> Character:
        report = self.vatbake("bones", *arguments, "-o", "out.glb")
        self.assertEqual([note for note in report["notes"] if note["level"] == "warning"], [])
        self.vatbake("verify", "out.glb")
        return Character(self.folder / "out.glb")

    def bake_proposal(self, model: object, *flags: object) -> Character:
        (self.folder / "job.toml").write_text(self.call(os.environ["VATBAKE"], "init", "bones", model))
        return self.bake("--job", "job.toml", *flags)

    def assert_clear(self, character: Character, swinging: str, stride: int, bases: str = "^$") -> None:
        for clip, in_body, in_ground in intrusions(character, swinging, stride, bases):
            with self.subTest(clip):
                self.assertLess(in_body, 0.01)
                self.assertLess(in_ground, 0.01)

    def test_the_huskys_tail_and_ears_stay_out_of_its_body_and_the_ground(self) -> None:
        self.assert_clear(self.bake_proposal(HUSKY), "Tail|Ear", 1, bases="Ear1")  # it dies with its head in the ground

    def test_the_foxs_tail_does(self) -> None:
        self.assert_clear(self.bake_proposal(FOX), "Tail", 1)

    def test_the_vrms_hair_does(self) -> None:
        baked = self.bake_proposal(VRM, "--clips-from", LIBRARY)
        self.assert_clear(baked, "Hair|Ribbon", 4)
        # The rolls press the hair between the large head and the ground, for just a few frames.
        baked.clips = {name: baked.clips[name] for name in ("Roll", "Roll_RM")}
        self.assert_clear(baked, "Hair|Ribbon", 1)

    def test_the_husky_walks_a_slope_with_its_paws_on_its_legs_and_on_the_ground(self) -> None:
        source, clip = Character(HUSKY), "AnimalArmature|Walk"
        baked = self.bake(HUSKY, "--clip", clip, "--set", "ground.slope=15",
                          "--set", 'node=[{kind="feet",feet=["FF.?","FFB.?"]}]')
        before, after = (each.worlds(clip, source.key_times(clip)) for each in (source, baked))
        height = np.ptp(Skin(source).posed(source.worlds()[:, 0])[:, 1])
        slope = np.radians(15)
        for leg, control, paw in [(f"{end}LowerLeg.{side}", f"IK{end}Leg.{side}", f"^{paw}.{side}")
                                  for end, paw in (("Front", "FF"), ("Back", "FFB")) for side in "LR"]:
            ankles, soles = [], []
            for each, worlds, up in ((source, before, [0, 1, 0]), (baked, after, [0, np.cos(slope), -np.sin(slope)])):
                lower, foot = (worlds[each.names.index(bone)] for bone in (leg, control))
                ankles.append(np.einsum("tij,ti->tj", lower[:, :3, :3], foot[:, :3, 3] - lower[:, :3, 3]) /
                              np.linalg.norm(lower[0, :3, 0]))
                skin = Skin(each)
                on_paw = skin.share_of(paw) > 0.5
                soles.append([(skin.posed(pose)[on_paw] @ up).min() for pose in worlds.swapaxes(0, 1)])
            np.testing.assert_allclose(ankles[1], ankles[0], atol=0.002 * height, err_msg=leg)
            np.testing.assert_allclose(soles[1], soles[0], atol=0.01 * height, err_msg=leg)

    def test_the_library_plays_on_the_vrm_with_no_more_sliding(self) -> None:
        source, baked = Character(LIBRARY), self.bake(VRM, "--clips-from", LIBRARY, "--set", "vrm_springs=false")
        self.assertEqual(list(baked.clips), list(source.clips))
        for clip in source.clips:
            for own, other in [(f"DEF-{own}.{side}", f"{other}.{side.lower()}_Armature")
                               for own, other in (("foot", "foot"), ("toe", "toes")) for side in "LR"]:
                for before, after in slides(source, own, baked, other, clip):
                    self.assertLess(after, before + 0.02, f"{own} in {clip}")


if __name__ == "__main__":
    unittest.main()
