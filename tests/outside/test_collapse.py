"""Bakes as a reader that shares no code with vatbake sees them."""
import unittest

import numpy as np
from harness import CORPUS, OutsideTest, needs_corpus
from measure import Bake, figures, piece_of


class Collapse(OutsideTest):
    def test_the_tower_stands_still_with_no_gravity_and_no_kick(self) -> None:
        bake = self.collapse("tower", 1000, "--gravity-scale", 0, "--kick", 0, "--sweep", "all")
        self.assertLess(max(np.abs(bake.posed(frame) - bake.vertices).max() for frame in range(0, 120, 7)), 1e-3)

    def test_the_tower_crumbles_by_default(self) -> None:
        bake = self.collapse("tower", 1000)
        self.assertGreaterEqual((np.linalg.norm(bake.position[60, :, :3], axis=1) >= 0.5).mean(), 0.5)
        height = bake.vertices[:, 1].max()
        self.assertLess(max(bake.posed(frame)[:, 1].max() for frame in range(120)), 1.1 * height)
        self.assertLess(figures(bake)["overlap_p99"], 0.014)

    def test_every_vertex_of_the_bridge_finds_its_piece_with_half_uvs(self) -> None:
        bake = self.collapse("bridge", 2900, "--frames", 250, "--fps", 250, "--sweep", "+x")
        self.assertEqual((bake.info["texture"]["width"], bake.info["texture"]["height"]), (2900, 250))
        for lookup in (bake.lookup, bake.lookup * (1, -1) + (0, 1)):
            pivots = bake.rest[piece_of(lookup.astype(np.float16).astype(float)), :3]
            self.assertLess(np.abs(np.abs(bake.vertices - pivots) - (0.3, 0.15, 0.2)).max(), 0.02)
        self.assert_valid_glb("out/scene_vat.glb")

    def test_every_texture_form_plays_the_same(self) -> None:
        expected = self.collapse("tower", 40).posed(90)
        other = self.collapse("tower", 40, "--layout", "piece-rows", "--max-width", 7, "--power-of-two")
        np.testing.assert_array_equal(other.posed(90), expected)
        np.testing.assert_allclose(self.collapse("tower", 40, "--precision", "half").posed(90), expected, atol=0.01)

    @needs_corpus
    def test_cut_models_of_the_corpus(self) -> None:
        for name, split, pieces in (("jummit_cube_fragments.glb", "auto", 8), ("alenvei_broken_box.gltf", "nodes", 4),
                                    ("keijiro_houdini_rigid_vat.fbx", "uv:1", 64)):
            with self.subTest(name):
                self.vatbake("collapse", CORPUS / "prefractured" / name, "-o", "out", "--name", "a", "--split", split)
                measured = figures(Bake(self.folder / "out"))
                self.assertEqual((measured["pieces"], measured["fallen"]), (pieces, pieces))
                self.assertLess(measured["rest_error_m"], 1e-9)
                self.assert_valid_glb("out/a.glb")


if __name__ == "__main__":
    unittest.main()
