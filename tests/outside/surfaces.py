"""Compares two heaps of triangles, by samples and by sight."""
from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree


@dataclass
class Surface:
    corners: np.ndarray  # [triangle, corner, xyz]
    uvs: np.ndarray  # [triangle, corner, uv]

    def areas(self) -> np.ndarray:
        return np.cross(self.corners[:, 1] - self.corners[:, 0], self.corners[:, 2] - self.corners[:, 0]) / 2

    def size(self) -> float:
        return float(np.ptp(self.corners.reshape(-1, 3), axis=0).max())


def blend(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.einsum("ijk,ij->ik", values, weights)


def covering(points: np.ndarray, corners: np.ndarray, slack: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each point that lies on a triangle, that triangle, and its corners' weights. In 2D or 3D."""
    middles = corners.mean(axis=1)
    near = cKDTree(points).query_ball_point(middles, np.linalg.norm(corners - middles[:, None], axis=2).max(axis=1))
    triangle = np.repeat(np.arange(len(corners)), [len(found) for found in near])
    point = np.concatenate(near).astype(int)
    to_weights = np.linalg.pinv(corners[:, 1:] - corners[:, :1])
    weights = np.einsum("ij,ijk->ik", points[point] - corners[triangle, 0], to_weights[triangle])
    weights = np.column_stack([1 - weights.sum(axis=1), weights])
    on = (weights.min(axis=1) > -1e-4) & (
        np.linalg.norm(blend(corners[triangle], weights) - points[point], axis=1) < slack)
    return point[on], triangle[on], weights[on]


def share_kept(source: Surface, result: Surface, count: int = 10_000) -> float:
    """Of the source's area, that the result has in the same place with the same UVs."""
    random = np.random.default_rng(1)
    areas = np.linalg.norm(source.areas(), axis=1)
    chosen, spots = random.choice(len(areas), count, p=areas / areas.sum()), random.dirichlet((1, 1, 1), count)
    point, triangle, weights = covering(blend(source.corners[chosen], spots), result.corners, 1e-4 * source.size())
    error = blend(result.uvs[triangle], weights) - blend(source.uvs[chosen], spots)[point]
    return len(set(point[np.abs(error).max(axis=1) < 1e-3])) / count


def sight(surface: Surface, axes: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    """The nearness of the first front face at each pixel, or NaN. `axes` are right, up and back."""
    front = surface.areas() @ axes[2] > 0
    seen = surface.corners[front] @ axes.T
    point, triangle, weights = covering(pixels, seen[..., :2], 1e-6 * surface.size())
    picture = np.full(len(pixels), np.nan)
    np.fmax.at(picture, point, blend(seen[triangle], weights)[:, 2])
    return picture


def share_changed(source: Surface, result: Surface) -> float:
    """Of the pixels that show either, from six sides and 25° above, in which another place is seen."""
    changed = shown = 0
    for turn in 0.3 + np.arange(6) * np.pi / 3:
        back = np.array([0.906 * np.sin(turn), 0.423, 0.906 * np.cos(turn)])
        right = np.array([np.cos(turn), 0, -np.sin(turn)])
        axes = np.array([right, np.cross(back, right), back])
        flat = source.corners.reshape(-1, 3) @ axes[:2].T
        pixels = np.random.default_rng(2).uniform(flat.min(axis=0), flat.max(axis=0), (5000, 2))
        before, after = sight(source, axes, pixels), sight(result, axes, pixels)
        changed += int((~np.isclose(before, after, rtol=0, atol=1e-3 * source.size(), equal_nan=True)).sum())
        shown += int((np.isfinite(before) | np.isfinite(after)).sum())
    return changed / shown
