"""Plays a glTF file's skeleton and skin, as the glTF specification says."""
import json
import re
from pathlib import Path

import numpy as np
from measure import Glb
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation, Slerp

AT_REST = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


class Character(Glb):
    def __init__(self, path: Path) -> None:
        if path.suffix == ".gltf":
            self.json = json.loads(path.read_text())
            self.blob = (path.parent / self.json["buffers"][0]["uri"]).read_bytes()
        else:
            super().__init__(path)
        self.nodes = self.json["nodes"]
        self.names = [node.get("name", "") for node in self.nodes]
        self.parents = {child: i for i, node in enumerate(self.nodes) for child in node.get("children", [])}
        self.clips = {clip["name"]: self.tracks_of(clip) for clip in self.json.get("animations", [])}

    def tracks_of(self, clip: dict) -> dict[tuple[int, str], tuple[np.ndarray, np.ndarray]]:
        samplers = [(self.array(each["input"])[:, 0], self.array(each["output"])) for each in clip["samplers"]]
        return {(channel["target"]["node"], channel["target"]["path"]): samplers[channel["sampler"]]
                for channel in clip["channels"]}

    def key_times(self, clip: str) -> np.ndarray:
        """Of the track with the most keys."""
        return max((times for times, _ in self.clips[clip].values()), key=len).astype(float)

    def sampled(self, node: int, path: str, clip: str, times: np.ndarray) -> np.ndarray:
        keys, values = self.clips.get(clip, {}).get((node, path), ([0], [self.nodes[node].get(path, AT_REST[path])]))
        if len(keys) == 1:
            return np.tile(np.array(values[0], float), (len(times), 1))
        if path == "rotation":
            return Slerp(keys, Rotation.from_quat(np.array(values, float)))(np.clip(times, keys[0], keys[-1])).as_quat()
        return np.column_stack([np.interp(times, keys, column) for column in np.transpose(values)])

    def worlds(self, clip: str = "", times: np.ndarray = np.zeros(1)) -> np.ndarray:
        """By node and time. With no clip, the rest pose."""
        found: dict[int, np.ndarray] = {}

        def world(node: int) -> np.ndarray:
            if node not in found:
                move, turn, scale = (self.sampled(node, path, clip, times) for path in AT_REST)
                local = np.tile(np.eye(4), (len(times), 1, 1))
                local[:, :3, :3], local[:, :3, 3] = Rotation.from_quat(turn).as_matrix() * scale[:, None], move
                if "matrix" in self.nodes[node]:
                    local[:] = np.reshape(self.nodes[node]["matrix"], (4, 4)).T
                found[node] = world(self.parents[node]) @ local if node in self.parents else local
            return found[node]

        return np.array([world(node) for node in range(len(self.nodes))])


class Skin:
    """All of a character's skinned meshes as one."""

    def __init__(self, character: Character) -> None:
        self.names = character.names
        bones, weights, bound, triangles, count = [], [], [], [], 0
        for node in (node for node in character.nodes if "skin" in node):
            skin = character.json["skins"][node["skin"]]
            binds = character.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
            for primitive in character.json["meshes"][node["mesh"]]["primitives"]:
                points, joints, weight = (character.array(primitive["attributes"][name])
                                          for name in ("POSITION", "JOINTS_0", "WEIGHTS_0"))
                bound.append(np.einsum("vkij,vj->vki", binds[joints], np.column_stack([points, np.ones(len(points))])))
                bones.append(np.array(skin["joints"])[joints])
                weights.append(weight / weight.sum(axis=1, keepdims=True))
                corners = character.array(primitive["indices"]) if "indices" in primitive else np.arange(len(points))
                triangles.append(count + corners.astype(int).reshape(-1, 3))
                count += len(points)
        self.bones, self.weights, self.bound, self.triangles = map(np.vstack, (bones, weights, bound, triangles))

    def posed(self, worlds: np.ndarray) -> np.ndarray:
        """`worlds` has one matrix a node."""
        return np.einsum("vkij,vkj->vi", worlds[self.bones, :3], np.multiply(self.bound, self.weights[..., None]))

    def share_of(self, pattern: str) -> np.ndarray:
        """Each vertex's weight on the bones whose names match."""
        matches = np.array([bool(re.search(pattern, name)) for name in self.names])
        return np.where(matches[self.bones], self.weights, 0).sum(axis=1)


def depths_inside(points: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """How far each point is inside a surface, and 0 outside. The winding number allows for holes."""
    a, b, c = (corners[None, :, i] - points[:, None] for i in range(3))
    la, lb, lc = (np.linalg.norm(side, axis=2) for side in (a, b, c))
    angles = np.arctan2((a * np.cross(b, c)).sum(axis=2),
                        la * lb * lc + (a * b).sum(axis=2) * lc + (b * c).sum(axis=2) * la + (c * a).sum(axis=2) * lb)
    inside = angles.sum(axis=1) > np.pi
    a, b, c = a[inside], b[inside], c[inside]
    normal = np.cross(b - a, c - a)
    nearest = np.abs((a * normal).sum(axis=2)) / np.maximum(np.linalg.norm(normal, axis=2), 1e-30)
    edges = ((a, b), (b, c), (c, a))
    nearest[np.any([(np.cross(p, q) * normal).sum(axis=2) <= 0 for p, q in edges], axis=0)] = np.inf
    for p, q in edges:
        share = np.clip(-(p * (q - p)).sum(axis=2) / np.maximum(((q - p) ** 2).sum(axis=2), 1e-30), 0, 1)
        nearest = np.minimum(nearest, np.linalg.norm(p + (q - p) * share[..., None], axis=2))
    depths = np.zeros(len(points))
    depths[inside] = nearest.min(axis=1)
    return depths


def deepest_beyond(points: np.ndarray, corners: np.ndarray, allowed: np.ndarray) -> float:
    """The most by which a point is deeper than it is allowed. Only the likeliest are measured exactly."""
    middles = corners.mean(axis=1)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    near = cKDTree(middles).query(points, k=3)[1]
    guess = np.median(((middles[near] - points[:, None]) * normals[near]).sum(axis=2), axis=1) - allowed
    likely = np.argsort(-guess)[:min(12, int((guess > 0).sum()))]
    return float((depths_inside(points[likely], corners) - allowed[likely]).max(initial=0))
