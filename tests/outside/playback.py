"""What a player must show, worked out from docs/format.md and docs/playback.md."""
from typing import Any

import numpy as np
from measure import Bake
from scipy.spatial.transform import Rotation
from surfaces import covering

SIDE = 256  # pixels, across 20 m


def frames_at(bake: Bake, seconds: Any, mode: Any = 0) -> np.ndarray:
    last, played = bake.info["frames"] - 1, np.maximum(seconds, 0) * bake.info["fps"]
    return np.choose(mode, [np.minimum(played, last), played % last, last - np.abs(played % (2 * last) - last),
                            np.maximum(last - played, 0)])


def rewound(bake: Bake, frames: Any, point: Any, near: float, far: float) -> np.ndarray:
    rest = bake.rest[bake.piece]
    away = np.clip((np.linalg.norm(rest[:, :3] - point, axis=1) - near) / (far - near), 0, 1)
    return np.minimum(rest[:, 3], frames) * (1 - away) + frames * away


def played(bake: Bake, frames: Any) -> tuple[np.ndarray, np.ndarray]:
    """Positions and normals. `frames` is one for all, or one a vertex."""
    frames = np.broadcast_to(frames, bake.piece.shape)
    before = np.minimum(frames.astype(int), bake.info["frames"] - 2)
    share = (frames - before)[:, None]
    move, turn = (texels[before, bake.piece] * (1 - share) + texels[before + 1, bake.piece] * share
                  for texels in (bake.position, bake.rotation))
    pivot, rotation = bake.rest[bake.piece, :3], Rotation.from_quat(turn)
    return pivot + move[:, :3] + move[:, 3:] * rotation.apply(bake.vertices - pivot), rotation.apply(bake.normals)


def silhouette(corners: np.ndarray, middle: tuple[float, float]) -> np.ndarray:
    """Of triangles seen from +Z, in rows from the bottom."""
    steps = (np.arange(SIDE) + 0.5) * 20 / SIDE - 10
    pixels = np.dstack(np.meshgrid(steps + middle[0], steps + middle[1])).reshape(-1, 2)
    return np.isin(np.arange(len(pixels)), covering(pixels, corners[..., :2], 1e-6)[0])


def likeness(a: np.ndarray, b: np.ndarray) -> float:
    return float((a & b).sum() / max((a | b).sum(), 1))
