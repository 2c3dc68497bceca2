"""What a player must show, worked out from docs/reference/format.md and docs/reference/decoder.md."""
from typing import Any

import numpy as np
from measure import Bake
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation
from surfaces import covering

SIDE = 256  # pixels, across 20 m


def frames_at(bake: Bake, seconds: Any, mode: Any = 0) -> np.ndarray:
    """In the first clip."""
    clip = (bake.info["clips"] or [{"frames": bake.info["frames"], "loop": False}])[0]
    last, played = clip["frames"] - 1 + clip["loop"], np.maximum(seconds, 0) * bake.info["fps"]
    return np.choose(mode, [np.minimum(played, last), played % last, last - np.abs(played % (2 * last) - last),
                            np.maximum(last - played, 0)])


def rewound(bake: Bake, frames: Any, point: Any, near: float, far: float) -> np.ndarray:
    rest = bake.rest[bake.piece]
    away = np.clip((np.linalg.norm(rest[:, :3] - point, axis=1) - near) / (far - near), 0, 1)
    return np.minimum(rest[:, 3], frames) * (1 - away) + frames * away


def sampled(bake: Bake, column: np.ndarray, frames: Any, clip: int) -> list[np.ndarray]:
    """The moves, turns and both halves of the stretches."""
    stated = (bake.info.get("clips") or [{"first": 0, "frames": bake.info["frames"], "loop": False}])[clip]
    frames = np.broadcast_to(frames, column.shape)
    before, share = frames.astype(int) % stated["frames"], (frames % 1)[:, None]
    after = (before + 1) % stated["frames"] if stated["loop"] else np.minimum(before + 1, stated["frames"] - 1)
    stretch = [] if bake.scale is None else [bake.scale[0::2], bake.scale[1::2]]
    return blended(*([texels[stated["first"] + frame, column] for texels in (bake.position, bake.rotation, *stretch)]
                     for frame in (before, after)), share=share)


def blended(*ends: list[np.ndarray], share: Any) -> list[np.ndarray]:
    first, second = ends
    second[1] = second[1] * np.where((first[1] * second[1]).sum(axis=1) < 0, -1, 1)[:, None]
    values = [a + (b - a) * share for a, b in zip(first, second)]
    values[1] /= np.linalg.norm(values[1], axis=1, keepdims=True)
    return values


def played(bake: Bake, frames: Any, clip: int = 0, next_frames: Any = 0, next_clip: int = 0,
           fade: float = 0) -> tuple[np.ndarray, np.ndarray]:
    """Positions and normals. `frames` is one for all, or one a vertex."""
    places, normals = np.zeros((2, *bake.vertices.shape))
    for column, weight in zip(bake.columns.T, (bake.weights / bake.weights.sum(axis=1, keepdims=True)).T):
        move, turn, *halves = blended(sampled(bake, column, frames, clip),
                                      sampled(bake, column, next_frames, next_clip), share=fade)
        stretch = np.hstack(halves)[:, [[0, 6, 5], [6, 1, 4], [5, 4, 2]]] if halves else np.eye(3)[None]
        cofactors = np.cross(np.roll(stretch, -1, axis=1), np.roll(stretch, -2, axis=1))
        pivot, rotation = bake.rest[column, :3], Rotation.from_quat(turn)
        arm = ((bake.vertices - pivot)[:, None] @ stretch)[:, 0]
        places += weight[:, None] * (pivot + move[:, :3] + move[:, 3:] * rotation.apply(arm))
        normals += weight[:, None] * rotation.apply((bake.normals[:, None] @ cofactors)[:, 0])
    return places, normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)


def distance(a: np.ndarray, b: np.ndarray) -> float:
    """The farthest that a point of either is from the other."""
    return float(max(cKDTree(a).query(b)[0].max(), cKDTree(b).query(a)[0].max()))


def silhouette(corners: np.ndarray, middle: tuple[float, float]) -> np.ndarray:
    """Of triangles seen from +Z, in rows from the bottom."""
    steps = (np.arange(SIDE) + 0.5) * 20 / SIDE - 10
    pixels = np.dstack(np.meshgrid(steps + middle[0], steps + middle[1])).reshape(-1, 2)
    return np.isin(np.arange(len(pixels)), covering(pixels, corners[..., :2], 1e-6)[0])


def likeness(a: np.ndarray, b: np.ndarray) -> float:
    return float((a & b).sum() / max((a | b).sum(), 1))
