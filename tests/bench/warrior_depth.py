"""Prints how deep, in metres, any bone of a baked warrior is in one of its colliders.

usage: warrior_depth.py BAKE.glb

It reads the keys themselves, as releases differ in where along a bone they look for their own report.
"""
import json
import re
import sys
from pathlib import Path

import numpy as np
from skinning import Character

# As in samples/warrior/warrior.toml: each chain's bones, and the bones that carry its capsules. The
# ponytail's first bone is left out, as it grows from inside the head's.
MEETS = {"ponytail_[^1]": "head|spine", "flail": r"spine|thigh\.R",
         r"strap.*\.L": r"thigh\.L", r"strap.*\.R": r"thigh\.R"}


def placed(worlds: np.ndarray, points: np.ndarray) -> np.ndarray:
    """By frame and point."""
    return np.einsum("fij,pj->fpi", worlds[:, :3, :3], points) + worlds[:, None, :3, 3]


def depth_of(box: dict, capsule: dict, worlds: dict[str, np.ndarray]) -> float:
    points = placed(worlds[box["bone"]], np.outer(np.linspace(0, 1, 101), box["along"]))
    start, end = (placed(worlds[capsule["bone"]], np.array([place]))
                  for place in (capsule["at"], np.add(capsule["at"], capsule["along"])))
    along = end - start
    share = np.clip(((points - start) * along).sum(axis=2) / np.maximum((along ** 2).sum(axis=2), 1e-30), 0, 1)
    distance = np.linalg.norm(points - start - share[..., None] * along, axis=2).min()
    return float(capsule["size"][0] + min(box["size"][0], np.linalg.norm(box["along"])) / 2 - distance)


def deepest(bake: Path) -> float:
    warrior = Character(bake)
    guides = json.loads(bake.with_suffix(".glb.vat.json").read_text())["guides"]
    pairs = [(box, capsule) for bones, carriers in MEETS.items()
             for box in guides if box["kind"] == "box" and re.match(bones, box["bone"])
             for capsule in guides if capsule["kind"] == "capsule" and re.match(carriers, capsule["bone"])]
    poses = [dict(zip(warrior.names, warrior.worlds(clip, warrior.key_times(clip)))) for clip in warrior.clips]
    return max(depth_of(box, capsule, worlds) for worlds in poses for box, capsule in pairs)


if __name__ == "__main__":
    print(deepest(Path(sys.argv[1])))
