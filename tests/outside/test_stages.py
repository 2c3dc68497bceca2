"""Engines play the siege sample through: its three stages, its dust and its rubble."""
import json
import unittest
from typing import Any

from harness import ROOT, OutsideTest


class Stages(OutsideTest):
    def siege(self, engine: str) -> Any:
        """The times of the events of each stage, by its name."""
        self.vatbake("collapse", "--job", ROOT / "samples/watchtower/siege.toml", "-o", "out", "--name", "scene_vat",
                     "--engine", engine)
        manifest, hooks = (json.loads((self.folder / f"out/scene_vat{end}.json").read_text())
                           for end in (".vat", "_events"))
        for name in ("scene_vat.glb", "scene_vat_rubble.glb"):
            self.assert_valid_glb(f"out/{name}")
        return {clip["name"]: [event["time"] for event in hooks["events"]
                               if 0 <= event["time"] * manifest["fps"] - clip["first"] < clip["frames"]]
                for clip in manifest["clips"]}

    def test_three(self) -> None:
        times = self.siege("three")
        found = self.browse("three_stages.mjs", {"manifest": "out/scene_vat.vat.json"})
        self.assertEqual({stage["name"]: sorted(stage["fired"]) for stage in found["stages"]}, times)
        self.assertEqual(list(times), ["hit", "breach", "fall"])
        for stage in found["stages"]:
            self.assertEqual(stage["popAtStart"], 0)
            self.assertGreater(min(stage["moved"], stage["dusty"]), 100, stage["name"])
        self.assertLessEqual(found["rubbleTriangles"], found["bakeTriangles"] / 2)
        self.assertLess(found["popAtSwap"], 0.005 * found["covered"])
        self.assertEqual((found["popAtJump"], found["firedByJump"]), (0, []))
        self.assertGreater(found["hulls"], 0)

    def test_godot_3(self) -> None:
        times = self.siege("godot")
        self.godot_3("stages.gd")
        *steps, jump = json.loads((self.folder / "out/godot3/stages.json").read_text())
        self.assertEqual([step["clip"] for step in steps[::2]], list(times))
        for middle, end in zip(steps[::2], steps[1::2]):
            self.assertEqual(len(middle["fired"] + end["fired"]), len(times[end["clip"]]))
            self.assertEqual((middle["puffs"] > 0, end["puffs"]), (True, 0))
        self.assertEqual([(step["rubble"], step["solid"]) for step in steps], [(False, False)] * 5 + [(True, True)])
        self.assertEqual(jump, {"clip": "breach", "fired": [], "puffs": 0, "rubble": False, "solid": False})


if __name__ == "__main__":
    unittest.main()
