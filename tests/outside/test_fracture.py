"""Whole game meshes are closed, cut and brought down, and still look as Blender reads them."""
import itertools
import unittest
from collections import Counter
from pathlib import Path

import numpy as np
from harness import CORPUS, ROOT, OutsideTest, needs_corpus
from measure import Bake
from surfaces import Surface, share_changed, share_kept


def open_edges(bake: Bake) -> int:
    place = np.unique(np.column_stack([bake.vertices, bake.piece]), axis=0, return_inverse=True)[1][bake.triangles]
    edges = Counter(zip(place.ravel().tolist(), np.roll(place, 1, axis=1).ravel().tolist()))
    return sum(count != edges[end, start] for (start, end), count in edges.items())


def highest_rise(bake: Bake) -> float:
    """The farthest that a piece gets above its place of rest. A pop throws pieces up."""
    return float(bake.position[:, :, 1].max())


class Fracture(OutsideTest):
    def check(self, model: Path, pieces: int, seed: int) -> None:
        source = Surface(**np.load(self.folder / f"{model.name}.npz"))
        self.vatbake("collapse", model, "-o", "out", "--name", "a", "--pieces", pieces, "--seed", seed)
        checks = self.vatbake("verify", "out")["bakes"][0]["checks"]
        self.assertEqual([check for check in checks if check["status"] != "ok"], [])
        bake = Bake(self.folder / "out")
        result = Surface(bake.vertices[bake.triangles], bake.uvs[bake.triangles])
        kept, rise = share_kept(source, result), highest_rise(bake) / source.size()
        self.assertEqual(len(set(bake.piece)), pieces)
        self.assertEqual(open_edges(bake), 0)
        self.assertGreaterEqual(kept, 0.999)
        self.assertLess(rise, 0.1)
        if seed == 1:
            changed = share_changed(source, result)
            self.assertLess(changed, 0.01)
            self.assert_valid_glb("out/a.glb")

    def test_the_watchtower(self) -> None:
        model = ROOT / "samples/watchtower/watchtower.glb"
        self.blender("blender_triangles.py", model)
        self.check(model, 100, 1)

    @needs_corpus
    def test_buildings_of_the_corpus(self) -> None:
        models = sorted(path for path in (CORPUS / "buildings").iterdir()
                        if path.suffix in (".fbx", ".glb", ".gltf", ".obj"))
        self.blender("blender_triangles.py", *models)
        for model, pieces, seed in itertools.product(models, (40, 300), (1, 2, 3)):
            with self.subTest(model.name, pieces=pieces, seed=seed):
                self.check(model, pieces, seed)


if __name__ == "__main__":
    unittest.main()
