"""Files that other programs wrote come in at the right size, axes and winding."""
import unittest

import numpy as np
from harness import OutsideTest
from measure import Bake
from scipy.spatial import cKDTree


class Import(OutsideTest):
    def test_every_export_of_one_scene_gives_the_same_pieces(self) -> None:
        self.blender("blender_exports.py")
        self.call("gltfpack", "-i", "scene.glb", "-o", "quantised.glb", "-kn", "-km")
        self.call("gltfpack", "-i", "scene.glb", "-o", "meshopt.glb", "-kn", "-km", "-cc")
        self.call("gltfpack", "-i", "scene.glb", "-o", "meshopt.gltf", "-kn", "-km", "-c")
        self.call("draco_transcoder", "-i", "scene.glb", "-o", "draco.glb", "-qp", 16)
        expected = np.load(self.folder / "vertices.npy")
        for name in ("scene.glb", "scene.gltf", "y_up.fbx", "z_up.fbx", "x_down.fbx", "scene.obj", "quantised.glb",
                     "meshopt.glb", "meshopt.gltf", "draco.glb"):
            with self.subTest(name):
                self.vatbake("collapse", name, "-o", "out", "--name", "a", "--split", "nodes", "--frames", 2)
                bake = Bake(self.folder / "out")
                self.assertEqual(bake.info["pieces"], 3)
                self.assertLess(cKDTree(bake.vertices).query(expected)[0].max(), 1e-3)
                self.assertLess(cKDTree(expected).query(bake.vertices)[0].max(), 1e-3)
                a, b, c = (bake.vertices[bake.triangles[:, k]] for k in range(3))
                outward = (np.cross(b - a, c - a) * (a - bake.rest[bake.piece[bake.triangles[:, 0]], :3])).sum(axis=1)
                self.assertGreater(outward.min(), 0)
                self.assertEqual(sorted(self.vatbake("inspect", "out/a.glb")["materials"]), ["left", "right"])
                self.assert_valid_glb("out/a.glb")


if __name__ == "__main__":
    unittest.main()
