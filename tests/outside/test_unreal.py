"""Runs the Unreal kit's script in a mock editor, and the material that it builds on Mesa."""
import json
import re
import runpy
import shutil
import sys
import unittest
from typing import Any
from unittest import mock

import numpy as np
from scipy.spatial.transform import Rotation

from harness import ROOT, OutsideTest
from measure import piece_of
from unreal_mock.editor import API, INTERCHANGE, Editor, connect, parameters_of
from unreal_mock.meshes import Corners
from unreal_mock.shader import shade

KITS = ROOT / "bake/export/kits/files"
PLAIN = {"name": "stone", "base_color": [0.5, 0.4, 0.3, 0.8], "metallic": 1, "roughness": 0.5, "emissive": [1, 2, 3],
         "alpha_mode": "OPAQUE", "double_sided": False, "base_color_map": "", "normal_map": "", "emissive_map": "",
         "metallic_roughness_map": "", "uv_scale": [2, 3], "uv_offset": [0.25, 0.5]}
# A quarter turn on UV set 2, a shift on set 3, and the base colour where uv_scale and uv_offset put it.
MAPPED = {**PLAIN, "alpha_mode": "MASK", "alpha_cutoff": 0.3, "normal_scale": 2, "occlusion_strength": 0.5,
          **{f"{key}_map": "hut_image0.png" for key in ("base_color", "normal", "occlusion", "emissive")},
          "base_color_uv": [0, 2, 0, 0.25, 0, 3, 0.5], "normal_uv": [2, 0, 1, 0, -1, 0, 1],
          "occlusion_uv": [3, 1, 0, 0.5, 0, 1, 0], "emissive_uv": [0, 1, 0, 0, 0, 1, 0]}
FRAMES, FPS, WIDTH, ROWS = 9, 4, 3, 2


class KitTest(OutsideTest):
    def setUp(self) -> None:
        super().setUp()
        self.kit = self.folder / "vatbake"
        shutil.copytree(KITS / "unreal", self.kit)
        shutil.copy(KITS / "vatbake.hlsl", self.kit)
        self.editor = Editor(((-100, -100, 0), (100, 100, 300)), ["glass", "stone"])

    def bake(self, name: str, **changes: Any) -> None:
        files = {"mesh": f"{name}.fbx", **{key: f"{name}_{key}.exr" for key in ("position", "rotation", "pieces")}}
        (self.kit / name).mkdir(exist_ok=True)
        for file in [*files.values(), f"{name}_image0.png", f"{name}_scale.exr", f"{name}_mesh_1.fbx",
                     *(lod["file"] for lod in changes.get("lods", []))]:
            (self.kit / name / file).touch()
        files["scale"] = f"{name}_scale.exr" if changes.get("kind", [0, 0])[1] else ""
        (self.kit / name / f"{name}.vatbake").write_text(json.dumps({
            "name": name, "mode": "rigid", "precision": "float", "grid": [WIDTH, ROWS, 0, 0],
            "clip": [0, FRAMES, FPS, 0], "bounds": {"min": [-500, -100, -50], "max": [400, 700, 300]},
            "kind": [0, 0], "clips": [{"name": "fall", "clip": [0, FRAMES, FPS, 0]}], "more_meshes": [],
            "origin": [0, 0, 0], "files": files, "vertex_colors": False, "materials": [PLAIN], **changes}))

    def run_script(self) -> None:
        with mock.patch.dict(sys.modules, unreal=self.editor.module()), mock.patch.object(sys, "path", sys.path[:]):
            runpy.run_path(str(self.kit / "vatbake_import.py"), run_name="__main__")

    def asset(self, path: str) -> Any:
        return self.editor.assets["/Game/VatBake/" + path]

    def assert_values(self, values: dict[str, Any], **expected: Any) -> None:
        self.assertEqual({key: getattr(values[key], "name", values[key]) for key in expected}, expected)


class Import(KitTest):
    def test_data_textures_keep_their_bits(self) -> None:
        self.bake("hut")
        self.bake("mill", precision="half")
        self.bake("shed", precision="byte")
        self.run_script()
        for name, compression in (("hut", "TC_HDR_F32"), ("mill", "TC_HDR"), ("shed", "TC_VECTOR_DISPLACEMENTMAP")):
            for key, parameter in (("position", "VatPositions"), ("rotation", "VatRotations"), ("pieces", "VatPieces")):
                texture = self.asset(f"{name}/MI_{name}_stone").parameters[parameter]
                self.assertIs(texture, self.asset(f"{name}/T_{name}_{key}"))
                self.assert_values(texture.values, compression_settings=compression, srgb=False, never_stream=True,
                                   mip_gen_settings="TMGS_NO_MIPMAPS", filter="TF_NEAREST")
        self.assertEqual([path for path, asset in self.editor.assets.items() if not asset.saved], [])
        self.assertEqual(self.editor.warnings, [])

    def test_the_offset_is_connected_whether_or_not_python_can_name_it(self) -> None:
        self.bake("hut")
        for self.editor.version, self.editor.has_ke in (((5, 3), True), ((5, 7), False)):
            self.editor.assets.clear()
            self.run_script()
            self.assertEqual(self.asset("M_VatBake").wires["MP_WORLD_POSITION_OFFSET"][1], "WorldPositionOffset")

    def test_an_unreal_that_cannot_play_it_is_refused_before_anything_is_made(self) -> None:
        self.bake("hut")
        self.editor.has_ke = False
        for self.editor.version, reason in (((5, 2), "5.2.1, and the kit needs 5.3"), ((5, 5), "Position Offset")):
            with self.assertRaisesRegex(Exception, reason):
                self.run_script()
            self.assertEqual(self.editor.assets, {})

    def test_a_function_from_before_byte_textures_refuses_them(self) -> None:
        self.bake("hut")
        self.run_script()
        self.asset("MF_VatBake").tags = {"VatBakeVersion": "older"}
        self.bake("shed", precision="byte")
        self.bake("soon", precision="nibble")
        with self.assertRaisesRegex(Exception, '(?s)^[^\n]*shed.*MF_VatBake is from an older.*"byte".*soon.*nibble'):
            self.run_script()
        self.assertEqual([path for path in self.editor.assets if "shed" in path], [])

    def test_lods_switch_at_their_screen_sizes_and_leave_with_the_bake(self) -> None:
        lods = [{"file": f"hut_lod{i}.fbx", "distance": 900 * i, "screen_size": 1.5 / i} for i in (1, 2)]
        self.editor.files["hut_lod2.fbx"] = Corners(np.zeros((3, 3)), None, None, ["stone"])
        self.bake("hut", lods=lods, materials=[PLAIN, {**PLAIN, "name": "glass"}])
        self.run_script()
        mesh = self.asset("hut/SM_hut")
        self.assertEqual([(lod.slots, lod.build) for lod in mesh.lods],
                         [(["glass", "stone"], mesh.build), (["stone"], mesh.build)])
        self.assertEqual((mesh.screen_sizes[1:], mesh.saved, self.editor.warnings), ([1.5, 0.75], True, []))

        self.editor.version = (5, 3)
        self.bake("hut", lods=lods[1:])
        self.run_script()
        self.assertEqual(len(mesh.lods), 1)
        self.assertIn("from LOD 1 on enter [0.75]", self.editor.warnings[0])
        self.bake("hut", lods=[])
        self.run_script()
        self.assertEqual(mesh.lods, [])
        mesh.lods = ["the user's"]
        self.run_script()
        self.assertEqual(mesh.lods, ["the user's"])

    def test_each_slot_gets_its_surface(self) -> None:
        glass = {**PLAIN, "name": "glass", "alpha_mode": "BLEND", "double_sided": True,
                 "base_color_map": "hut_image0.png", "normal_map": "hut_image0.png"}
        self.bake("hut", materials=[PLAIN, glass])
        self.run_script()
        self.assertEqual(self.asset("hut/SM_hut").materials,
                         {name: self.asset(f"hut/MI_hut_{name}") for name in ("stone", "glass")})
        instance = self.asset("hut/MI_hut_glass")
        self.assert_values(instance.values["base_property_overrides"].values, override_blend_mode=True,
                           blend_mode="BLEND_TRANSLUCENT", override_two_sided=True, two_sided=True)
        self.assertEqual(instance.parameters["UVScaleOffset"], (2, 3, 0.25, 0.5))
        self.assert_values(instance.parameters["BaseColorMap"].values, srgb=True, flip_green_channel=False)
        self.assert_values(instance.parameters["NormalMap"].values, srgb=False, flip_green_channel=True)

    def test_a_rebake_updates_the_mesh_and_keeps_the_users_work(self) -> None:
        self.bake("hut", materials=[{**PLAIN, "base_color_map": "hut_image0.png"}])
        self.run_script()
        nodes, own = self.asset("MF_VatBake").nodes[:], API["Material"]()
        own.nodes = self.asset("M_VatBake").nodes
        self.asset("hut/MI_hut_stone").values["parent"] = own
        self.bake("hut", bounds={"min": [-150, -900, 0], "max": [100, 120, 800]}, origin=[7, 8, 9], clip=[0, 50, 25, 0])
        self.run_script()

        mesh, instance = self.asset("hut/SM_hut"), self.asset("hut/MI_hut_stone")
        self.assertEqual(vars(mesh.get_bounding_box()), {"min": (-150, -900, 0), "max": (100, 120, 800)})
        self.assertEqual([socket.values["relative_location"] for socket in mesh.sockets],
                         [(-7, -8, -9), (0, FRAMES, FPS)])
        self.assert_values(mesh.options.values["static_mesh_import_data"].values, generate_lightmap_u_vs=False,
                           auto_generate_collision=False, normal_import_method="FBXNIM_IMPORT_NORMALS")
        self.assert_values(mesh.build, use_full_precision_u_vs=True, generate_lightmap_u_vs=False)
        self.assert_values(mesh.values["nanite_settings"].values, enabled=False)
        self.assert_values(instance.parameters, VatClip=(0, 50, 25, 0), BaseColorMap=self.asset("T_VatBakeColor"))
        self.assertIs(instance.values["parent"], own)
        self.assertEqual(self.asset("MF_VatBake").nodes, nodes)
        self.assertTrue(self.editor.console[INTERCHANGE])

    def test_further_meshes_share_the_textures_and_the_clips(self) -> None:
        clips = [{"name": "Idle", "clip": [0, 4, 24, 0]}, {"name": "Run / 2", "clip": [4, 5, 24, 1]}]
        self.bake("fox", mode="bone", kind=[1, 1], clips=clips, more_meshes=["fox_mesh_1.fbx"])
        self.run_script()
        mesh, instance = self.asset("fox/SM_fox_mesh_1"), self.asset("fox/MI_fox_stone")
        self.assertTrue(mesh.saved and mesh.build["use_full_precision_u_vs"])
        self.assertEqual(mesh.materials, {"stone": instance})
        self.assertEqual(instance.parameters["VatKind"], (1, 1, 0, 0))
        self.assert_values(instance.parameters["VatScales"].values, compression_settings="TC_HDR_F32")
        self.assert_values(mesh.find_socket("VatClip1").values, tag="Run / 2", relative_location=(4, 5, 24),
                           relative_rotation=(1, 0, 0))

        self.bake("fox", mode="vertex")
        self.run_script()
        self.assertIsNone(self.asset("fox/SM_fox").find_socket("VatClip1"))
        self.assertIs(instance.parameters["VatScales"], self.asset("T_VatBakeLinear"))

    def test_events_sockets_and_root_motion_are_stored_as_the_player_reads_them(self) -> None:
        event = {"kind": "impact", "time": 1.25, "position": [1, 2, 3], "strength": 0.5, "piece": 4,
                 "velocity": [0, 0, -9], "size": 40, "material": "wood", "color": [1, 0.5, 0]}
        socket = {"name": "SOCKET_fire", "piece": 3, "frames": [5, 6, 7, 0, 0, 0, 1] * FRAMES}
        travel = {"first": 0, "speed": 150, "path": [0, 5, 0] * FRAMES}
        clip = {"name": "walk", "clip": [0, FRAMES, FPS, 0], "speed": travel["speed"], "path": travel["path"]}
        self.bake("hut", events=[event], sockets=[socket], clips=[clip])
        self.run_script()
        hooks = json.loads(self.asset("hut/SM_hut").find_socket("VatHooks").values["tag"])
        structs = {"position": {"x": 1, "y": 2, "z": 3}, "velocity": {"x": 0, "y": 0, "z": -9},
                   "color": {"r": 1, "g": 0.5, "b": 0, "a": 1}}
        self.assertEqual(hooks, {"events": [{**event, "kind": "Impact", **structs}],
                                 "sockets": [socket], "travels": [travel]})
        header = next(self.kit.rglob("VatBakeHooks.h")).read_text()
        self.assertEqual([name.lower() for name in re.findall(r"UPROPERTY.*\n +\S+ (\w+)", header)],
                         [*event, *socket, *travel, *hooks])
        self.assertIn('FindSocket(TEXT("VatHooks"))', next(self.kit.rglob("VatBakePlayer.cpp")).read_text())
        self.bake("hut", events=[], sockets=[])
        self.run_script()
        self.assertIsNone(self.asset("hut/SM_hut").find_socket("VatHooks"))

    def test_rubble_is_imported_with_its_hulls_and_named_for_the_player(self) -> None:
        self.bake("hut")
        description = self.kit / "hut/hut.vatbake"
        description.write_text(description.read_text().replace('"files": {', '"files": {"rubble": "hut_rubble.fbx", '))
        (self.kit / "hut/hut_rubble.fbx").touch()
        self.run_script()
        rubble = self.asset("hut/SM_hut_rubble")
        self.assertEqual((rubble.saved, rubble.materials), (True, {"stone": self.asset("hut/MI_hut_stone")}))
        self.assert_values(rubble.options.values["static_mesh_import_data"].values, one_convex_hull_per_ucx=True)
        self.assertEqual(self.asset("hut/SM_hut").find_socket("VatRubble").values["tag"],
                         "/Game/VatBake/hut/SM_hut_rubble.SM_hut_rubble")
        self.assertIn('FindSocket(TEXT("VatRubble"))', next(self.kit.rglob("VatBakePlayerStages.cpp")).read_text())
        self.bake("hut")
        self.run_script()
        self.assertIsNone(self.asset("hut/SM_hut").find_socket("VatRubble"))

    def test_a_rest_pose_outside_every_clip_only_warns(self) -> None:
        self.bake("fox", bounds={"min": [-10, -10, 0], "max": [10, 10, 400]})
        self.run_script()
        self.assertEqual(vars(self.asset("fox/SM_fox").get_bounding_box()),
                         {"min": (-100, -100, 0), "max": (100, 100, 400)})
        self.assertIn("SM_fox at rest lies outside", "".join(self.editor.warnings))

    def test_a_bad_bake_is_named_and_the_rest_import(self) -> None:
        self.bake("future", mode="soft")
        self.bake("twins", materials=[PLAIN, {**PLAIN, "name": "Stone"}])
        for name in ("cut", "gone", "refused", "whole"):
            self.bake(name)
        (self.kit / "cut" / "cut.vatbake").write_text("{")
        (self.kit / "gone" / "gone_pieces.exr").unlink()
        self.editor.refused.add("refused.fbx")
        with self.assertRaisesRegex(Exception, "(?s)cut.*damaged.*future.*soft.*gone_pieces.exr is missing"
                                               ".*refused.fbx did not import.*twins.*case"):
            self.run_script()
        self.assertTrue(self.asset("whole/SM_whole").saved)
        self.assertTrue(self.editor.console[INTERCHANGE])

    def test_an_old_or_unfinished_function_is_reported(self) -> None:
        self.bake("hut")
        self.run_script()
        with (self.kit / "vatbake.hlsl").open("a") as decoder:
            decoder.write("// newer\n")
        self.run_script()
        self.assertIn("MF_VatBake is from another version", "".join(self.editor.warnings))
        self.asset("MF_VatBake").tags.clear()
        with self.assertRaisesRegex(Exception, "MF_VatBake is unfinished"):
            self.run_script()

    def test_the_player_uses_names_that_the_script_makes(self) -> None:
        self.bake("hut")
        self.run_script()
        source = "".join(file.read_text() for file in self.kit.rglob("*.cpp"))
        kinds = {(node.kind, name) for name, node in parameters_of(self.asset("M_VatBake")).items()}
        used = re.findall(r'Set(\w+)ValueOnMaterials\(TEXT\("(\w+)"', source)
        self.assertEqual(len(used), source.count("ValueOnMaterials"))
        used += [("VectorParameter", name) for name in re.findall(r'SetVatColor\(Mesh, TEXT\("(\w+)"', source)]
        self.assertLessEqual(set(used), kinds)
        self.assertIn(f'FindSocket(TEXT("{self.asset("hut/SM_hut").sockets[0].values["socket_name"]}"))', source)


class RealBake(KitTest):
    """The wall sample, as vatbake writes it. Blender reads the FBX files for the mock."""

    def import_wall(self, *flags: object) -> Any:
        self.vatbake("collapse", "--job", ROOT / "samples/wall/wall.toml", "-o", "out", "--name", "wall",
                     "--frames", 4, "--engine", "unreal", *flags)
        self.kit = self.folder / "out/unreal/vatbake"
        self.editor.files = {file.name: self.corners_of(file) for file in self.kit.glob("wall/*.fbx")}
        self.run_script()
        return self.asset("wall/SM_wall")

    def corners_of(self, file: Any) -> Corners:
        self.blender("blender_fbx.py", file)
        read = np.load(self.folder / "fbx.npz")
        return Corners(100 * read["places"][:, [0, 2, 1]], read["normals"][:, [0, 2, 1]],
                       read["uvs"].swapaxes(0, 1) * [1, -1] + [0, 1], read["materials"].tolist())

    def torn_triangles(self, corners: Corners) -> int:
        """Those with a corner that welding has given to another piece."""
        return int((piece_of(corners.welded_uvs()[:, 1]) != piece_of(corners.uvs[:, 1])).reshape(-1, 3).any(1).sum())

    def test_welding_tears_the_plain_mesh_and_not_the_kits(self) -> None:
        mesh = self.import_wall()
        self.assertGreater(self.torn_triangles(self.corners_of(self.folder / "out/wall.fbx")), 100)
        self.assertEqual(self.torn_triangles(mesh.corners), 0)
        self.assertEqual((set(mesh.materials), self.editor.warnings), (set(mesh.slots), []))

    def test_lods_stay_whole_and_switch_at_their_distances(self) -> None:
        mesh = self.import_wall("--lods", 3, "--precision", "byte")
        self.assertEqual([self.torn_triangles(lod.corners) for lod in mesh.lods], [0, 0])
        self.assertEqual((set(mesh.materials), self.editor.warnings), (set(mesh.slots), []))
        # ComputeBoundsScreenSize, of the sphere round the extended bounds, for a field of view of 60 degrees.
        box, lods = mesh.get_bounding_box(), json.loads((self.kit / "wall/wall.vatbake").read_text())["lods"]
        radius = np.linalg.norm(np.subtract(box.max, box.min)) / 2
        np.testing.assert_allclose(mesh.screen_sizes[1:],
                                   [radius / (lod["distance"] * np.tan(np.pi / 6)) for lod in lods], rtol=0.01)


class Playback(KitTest):
    """Piece 4 turns and slides steadily, on an instance that is moved, turned, stretched and mirrored."""

    SPIN, SLIDE, PIVOT, RELEASE = np.array([0.1, 0.2, -0.15]), np.array([0.3, -0.5, 0.1]), np.array([1, 2, 0.5]), 2
    VERTEX, LOCATION, SCALE = np.array([130, 20, 260]), np.array([900, -400, 50]), np.array([2, -0.5, 3])
    FACING = np.sign(SCALE)[:, None] * Rotation.from_rotvec([0.4, -1.0, 0.7]).as_matrix()
    AXES = np.abs(SCALE)[:, None] * FACING
    BASIS = Rotation.from_rotvec([1.0, 0.3, 0.2]).as_matrix()  # tangent, bitangent and normal
    BUMP = np.array([0.36, 0.48, 0.8])

    def setUp(self) -> None:
        super().setUp()
        self.bake("hut", vertex_colors=True)
        self.run_script()
        self.material = self.asset("M_VatBake")

    def play(self, side: int = 1, own: Any = (), lookups: Any = (4.5 / 1024, 0.5, 0, 0),
             **parameters: Any) -> dict[str, Any]:
        moves, turns = np.zeros((2, FRAMES * ROWS, WIDTH, 4))
        pieces = np.zeros((ROWS, WIDTH, 4))
        pieces[1, 1] = [*self.PIVOT, self.RELEASE]
        for frame in range(FRAMES):
            moves[frame * ROWS + 1, 1] = [*self.SLIDE * frame, 1]
            turns[frame * ROWS + 1, 1] = Rotation.from_rotvec(self.SPIN * frame).as_quat()
        turns[::ROWS, 0, 3] = moves[::ROWS, 0, 3] = 1  # column 0 stands still
        scales = np.zeros((FRAMES, 2 * ROWS, WIDTH, 4))
        scales[:, :ROWS] = [2, 3, 4, 0]
        scene = {"axes": self.AXES, "location": self.LOCATION, "basis": self.BASIS @ self.FACING, "TwoSidedSign": side,
                 "PreSkinnedPosition": self.VERTEX, "TextureCoordinate2": lookups[2:],
                 **{f"PerInstanceCustomData{index}": value for index, value in enumerate([*own, *[0] * 11])},
                 "Time": 101, "PreviousTime": 100.75, "OcclusionMap": [0.2, 0, 0, 1], "TextureCoordinate3": [7, 8],
                 "TextureCoordinate0": [1, 2], "TextureCoordinate1": lookups[:2], "NormalMap": [*self.BUMP, 1],
                 "VertexColor": [1, 0.5, 1, 0.5], "BaseColorMap": [0.2, 1, 1, 0.5], "EmissiveMap": [1, 1, 0.5, 1],
                 "MetallicRoughnessMap": [0, 0.6, 0.7, 1]}
        return shade(self.folder, self.material, {**self.asset("hut/MI_hut_stone").parameters, **parameters}, scene,
                     {"VatPositions": moves, "VatRotations": turns, "VatPieces": pieces,
                      "VatScales": scales.reshape(-1, WIDTH, 4)})

    def turned(self, vector: Any, frame: float) -> Any:
        return Rotation.from_rotvec(self.SPIN * frame).apply(vector[[0, 2, 1]])[[0, 2, 1]]

    def assert_at(self, offset: Any, frame: float) -> None:
        arm = self.VERTEX - 100 * self.PIVOT[[0, 2, 1]]
        expected = 100 * frame * self.SLIDE[[0, 2, 1]] + self.turned(arm, frame) - arm
        np.testing.assert_allclose(offset, expected @ self.AXES, atol=0.01)

    def test_the_vertex_and_its_normal_follow_the_piece(self) -> None:
        result = self.play(VatTime=5.5 / FPS, VatPreviousTime=5 / FPS)
        self.assert_at(result["MP_WORLD_POSITION_OFFSET"], 5.5)
        self.assert_at(result["previous"], 5)
        normal = self.turned(self.BUMP @ self.BASIS, 5.5) @ self.FACING
        np.testing.assert_allclose(result["MP_NORMAL"], normal, atol=1e-5)
        np.testing.assert_allclose(self.play(side=-1, VatTime=5.5 / FPS)["MP_NORMAL"], -normal, atol=1e-5)

    def test_at_rest_nothing_moves_and_the_surface_is_gltfs(self) -> None:
        result = self.play()
        self.assertEqual(list(result["MP_WORLD_POSITION_OFFSET"]), [0, 0, 0])
        products: dict[str, Any] = {"BASE_COLOR": [0.1, 0.2, 0.3], "OPACITY": 0.2, "OPACITY_MASK": 0.2,
                                    "METALLIC": 0.7, "ROUGHNESS": 0.3, "EMISSIVE_COLOR": [1, 2, 1.5]}
        for name, expected in products.items():
            np.testing.assert_allclose(result["MP_" + name], expected, atol=1e-6, err_msg=name)

    def test_each_map_has_its_own_uvs_and_strength(self) -> None:
        self.assertEqual(list(self.play()["NormalMap UVs"][:2]), [2.25, 6.5])  # an older bake has one placing
        self.bake("hut", materials=[MAPPED])
        self.run_script()
        result = self.play(lookups=(4.5 / 1024, 0.5, 0.25, 0.125))
        uvs = [list(result[f"{name}Map UVs"][:2]) for name in ("BaseColor", "Normal", "Occlusion", "Emissive")]
        self.assertEqual(uvs, [[2.25, 6.5], [0.125, 0.75], [7.5, 8], [1, 2]])
        self.assertEqual(list(self.play(UVScaleOffset=[4, 4, 0, 0])["BaseColorMap UVs"][:2]), [4, 8])
        np.testing.assert_allclose(result["MP_AMBIENT_OCCLUSION"], 0.6, atol=1e-6)
        steeper = self.BUMP * [2, 2, 1]
        np.testing.assert_allclose(result["MP_NORMAL"], steeper / np.linalg.norm(steeper) @ self.BASIS @ self.FACING,
                                   atol=1e-5)
        self.assert_values(self.asset("hut/MI_hut_stone").values["base_property_overrides"].values,
                           override_opacity_mask_clip_value=True, opacity_mask_clip_value=0.3)

    def test_the_material_plays_by_itself_on_the_engines_clock(self) -> None:
        fading: dict[str, Any] = {"VatNextClip": [0, FRAMES, FPS, 0], "VatNextTime": 0.5, "VatFade": 1}
        # The clock is at 101 s, and was at 100.75 s a frame ago.
        cases: list[Any] = [({"VatStartTime": 100}, 2, 1.5), ({"VatStartTime": 100, "VatTime": 1}, 6, 5.5),
                            ({"VatStartTime": 102, "VatTime": 1}, 4, 4), ({"VatStartTime": 100, **fading}, 4, 3.5)]
        for parameters, now, before in cases:
            result = self.play(VatSpeed=0.5, **parameters)
            self.assert_at(result["MP_WORLD_POSITION_OFFSET"], now)
            self.assert_at(result["previous"], before)

    def test_delays_add_up_in_every_mode(self) -> None:
        for mode, elapsed, frame in ((0, 11, 8), (1, 11, 3), (2, 11, 5), (3, 2, 6)):
            result = self.play(own=[2], VatDelay=1, VatTime=3 + elapsed / FPS, VatMode=mode)
            self.assert_at(result["MP_WORLD_POSITION_OFFSET"], frame)
            self.assert_at(result["previous"], frame)  # no previous time was given

    def test_a_clip_that_loops_does_so_by_default(self) -> None:
        for loops, frame in ((0, 5), (1, 3)):
            self.assert_at(self.play(VatClip=[2, 4, FPS, loops], VatTime=5 / FPS)["MP_WORLD_POSITION_OFFSET"], frame)

    def test_motion_vectors_follow_a_fade(self) -> None:
        result = self.play(VatTime=2 / FPS, VatPreviousTime=1 / FPS, VatNextClip=[4, 5, FPS, 0], VatNextTime=3 / FPS,
                           VatPreviousNextTime=2 / FPS, VatFade=1, VatPreviousFade=0.5)
        self.assert_at(result["MP_WORLD_POSITION_OFFSET"], 7)
        self.assert_at(result["previous"], (1 + 6) / 2)

    def test_an_instance_has_its_own_clips_and_fade(self) -> None:
        result = self.play(own=[1, 1, 3, FPS, 1, 2, 4, 5, FPS, 0, 1], VatTime=2.5, VatPreviousTime=2)
        self.assert_at(result["MP_WORLD_POSITION_OFFSET"], (1 + 6) / 2)
        self.assert_at(result["previous"], 2)

    def test_bones_are_weighted_and_stretched(self) -> None:
        # Bone 4 has three quarters, in the second UV set, and bone 0 the rest. Unreal flips v.
        result = self.play(lookups=[0.375, 0.25, 4.625, 0.25], VatKind=[1, 1, 0, 0], VatTime=3 / FPS)
        arm, stretch = self.VERTEX - 100 * self.PIVOT[[0, 2, 1]], np.array([2, 4, 3])
        moved = 300 * self.SLIDE[[0, 2, 1]] + self.turned(arm * stretch, 3) - arm
        expected = 0.75 * moved + 0.25 * self.VERTEX * (stretch - 1)
        np.testing.assert_allclose(result["MP_WORLD_POSITION_OFFSET"], expected @ self.AXES, atol=0.01)

    def test_the_rewind_range_is_in_world_units(self) -> None:
        pivot = 100 * self.PIVOT[[0, 2, 1]] @ self.AXES + self.LOCATION
        result = self.play(VatTime=99, VatRewindNear=100, VatRewindFar=700, VatRewindCenter=[*pivot + (0, 240, 320), 1],
                           VatPreviousRewindCenter=[*pivot + (200, 0, 0), 1])
        self.assert_at(result["MP_WORLD_POSITION_OFFSET"], 5)  # half way from the release to the end
        self.assert_at(result["previous"], 3)

    def test_a_users_material_can_time_each_piece(self) -> None:
        def node(kind: str) -> Any:
            return API["MaterialExpression" + kind](self.material)

        piece, product = node("MaterialFunctionCall"), node("Multiply")
        piece.set_material_function(self.asset("MF_VatBakePiece"))
        player = self.material.wires["MP_WORLD_POSITION_OFFSET"][0]
        self.assertTrue(connect(piece, "Time", product, "A") and connect(piece, "PieceIndex", product, "B")
                        and connect(product, "", player, "Time"))
        self.material.wires.update({name: (player, name) for name in ("Pivot", "ReleaseFrame", "WorldTangent")})
        result = self.play(VatTime=1.5 / FPS, VatPreviousTime=1 / FPS)
        self.assert_at(result["MP_WORLD_POSITION_OFFSET"], 6)
        self.assert_at(result["previous"], 4)
        np.testing.assert_allclose(result["Pivot"], [100, 50, 200])
        np.testing.assert_allclose(result["ReleaseFrame"], self.RELEASE)
        np.testing.assert_allclose(result["WorldTangent"], self.turned(self.BASIS[0], 6) @ self.FACING, atol=1e-5)


if __name__ == "__main__":
    unittest.main()
