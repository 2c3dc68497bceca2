"""The Unity kit, compiled and run against the stand-ins in unity/, because Unity cannot run here."""
import json
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np

from harness import CORPUS, HERE, ROOT, OutsideTest, needs_corpus
from unreal_mock.shader import literal, run_hlsl

KIT = ROOT / "bake/export/kits/files/unity"
FAKES = HERE / "unity"
SHADER = (KIT / "VatbakeLit.shader").read_text()
SHARED = re.findall(r"HLSLINCLUDE(.*?)ENDHLSL", SHADER, re.S)[0]
URP, BUILT_IN = SHADER.split("SubShader {")[1:]
PROPERTIES = set(re.findall(r'(_\w+)\("', SHADER))
DEFAULTS = {name: np.array(value.strip("()").split(","), float)
            for name, value in re.findall(r'(_\w+)\(".*\) = ([-(\d].*)', SHADER)}
BAKE = "Assets/vatbake/old_hut/old_hut"

STONE = {"name": "stone", "base_color": [0.214041, 0, 1, 0.5], "metallic": 0.25, "roughness": 0.75,
         "emissive": [4, 0, 0], "alpha_mode": "MASK", "double_sided": True, "base_color_map": "old_hut_image0.png",
         "normal_map": "old_hut_image1.png", "emissive_map": "old_hut_image0.png",
         "metallic_roughness_map": "old_hut_image2.png", "uv_scale": [2, 0.25], "uv_offset": [0.5, 0.125]}
GLASS = {**STONE, "name": "glass", "alpha_mode": "BLEND", "double_sided": False, "normal_map": ""}
# A quarter turn on UV set 2, a shear on set 3, and the base colour where uv_scale and uv_offset put it.
MAPPED = {**STONE, "alpha_cutoff": 0.25, "normal_scale": 2, "occlusion_map": "old_hut_image3.png",
          "occlusion_strength": 0.5, "base_color_uv": [0, 2, 0, 0.5, 0, 0.25, 0.125],
          "normal_uv": [2, 0, 1, 0, -1, 0, 1], "occlusion_uv": [3, 1, 2, 0.5, 3, 4, 0.25],
          "emissive_uv": [0, 1, 0, 0, 0, 1, 0], "metallic_roughness_uv": [0, 0, -1, 0, 1, 0, 0]}
LODS: list[dict[str, Any]] = [{"file": f"old_hut_lod{i}.fbx"} for i in (1, 2)]
FILES = {"mesh": "old_hut.fbx", **{key: f"old_hut_{key}.exr" for key in ("position", "rotation", "pieces")}}
DESCRIPTION = {"generator": "vatbake", "name": "old_hut", "mode": "rigid", "pieces": 40, "frames": 120, "fps": 30.0,
               "precision": "float", "grid": [40, 1, 0, 1], "clip": [0, 120, 30, 0],
               "bounds": {"min": [-9, -14, -8], "max": [7, 6, 5]}, "origin": [100, 0, -50], "files": FILES,
               "vertex_colors": True, "materials": [STONE, GLASS], "kind": [0, 0], "more_meshes": [],
               "clips": [{"name": "collapse", "clip": [0, 120, 30, 0]}]}
BONES = {"mode": "bone", "kind": [1, 1], "files": {**FILES, "scale": "old_hut_scale.exr"},
         "more_meshes": ["old_hut_mesh_1.fbx"],
         "clips": [{"name": "Walk on", "clip": [0, 20, 30, 1], "speed": 2, "path": [0, 0, 1] * 21},
                   {"name": "Jump", "clip": [20, 100, 30, 0]}]}

RUN = """
#include "urp.hlsl"
#undef SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE2D(map, state, uv) float4(uv, 1, 1)
#define _Time float4(0.2, 4, 8, 12)
#define unity_DeltaTime float4(0.25, 4, 0.25, 4)
#define STILL float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
#define GetObjectToWorldMatrix() STILL
#define _NORMALMAP
%s
%s
RWStructuredBuffer<float4> results : register(u0);
[numthreads(1, 1, 1)] void main() {
  Attributes vertex = (Attributes)0;
  vertex.lookup = float2(0.5 / 1024, 0.5);
  Varyings pixel = (Varyings)0;
  pixel.uv = float2(1, 2);
  pixel.more_uvs = float4(3, 4, 5, 6);
  pixel.normal = float3(0, 0, 1);
  pixel.tangent = float4(1, 0, 0, 1);
  %s
}
"""


class Shaders(OutsideTest):
    def setUp(self) -> None:
        super().setUp()
        for path in (*KIT.glob("*.hlsl"), KIT.parent / "vatbake.hlsl", *FAKES.glob("*.hlsl")):
            shutil.copy(path, self.folder)
        library = self.folder / "Packages/com.unity.render-pipelines.universal/ShaderLibrary"
        library.mkdir(parents=True)
        for name in ("Core.hlsl", "Lighting.hlsl"):
            shutil.copy(FAKES / "urp.hlsl", library / name)
        for name in ("UnityCG", "UnityPBSLighting", "AutoLight"):
            shutil.copy(FAKES / "builtin.hlsl", self.folder / f"{name}.cginc")

    def compile(self, source: str, stage: str, entry: str, keywords: list[str]) -> None:
        (self.folder / "pass.hlsl").write_text("".join(f"#define {word} 1\n" for word in keywords) + source)
        said = self.call("glslangValidator", "-D", "-V", "-S", stage, "-e", entry, "--auto-map-bindings",
                         "--auto-map-locations", "-I.", "pass.hlsl")
        self.assertEqual(said.split(), ["pass.hlsl"])  # a missing entry point is only a warning

    def compile_passes(self, subshader: str, *engine_keywords: str) -> list[str]:
        """Each with its keywords off and on. Returns their light modes."""
        passes = re.findall(r'"LightMode" = "(\w+)".*?HLSLPROGRAM(.*?)ENDHLSL', subshader, re.S)
        for mode, program in passes:
            program = SHARED + program
            every = sorted(set(re.findall(r" (_[A-Z_]+)", " ".join(re.findall(r"#pragma (.*)", program)))))
            every += ["INSTANCING_ON", "UNITY_REVERSED_Z", "UNITY_UV_STARTS_AT_TOP", *engine_keywords]
            for stage, entry in re.findall(r"#pragma (vert|frag)\w+ (\w+)", program):
                for keywords in ([], every):
                    with self.subTest(mode=mode, entry=entry, keywords=keywords):
                        self.compile(re.sub(r"#pragma .*", "", program), stage, entry,
                                     [f"UNITY_PASS_{mode.upper()}", *keywords])
        return [mode for mode, _ in passes]

    def test_each_urp_pass_compiles_and_is_skipped_without_urp(self) -> None:
        self.assertRegex(URP, r'^\s*PackageRequirements \{ "com.unity.render-pipelines.universal" \}')
        self.assertEqual(self.compile_passes(URP),
                         ["UniversalForwardOnly", "ShadowCaster", "DepthOnly", "DepthNormalsOnly", "MotionVectors"])

    def test_each_built_in_pass_compiles_without_urp(self) -> None:
        shutil.rmtree(self.folder / "Packages")
        self.assertEqual(self.compile_passes(BUILT_IN, "FOG_LINEAR", "VERTEXLIGHT_ON", "UNITY_SHOULD_SAMPLE_SH",
                                             "UNITY_SPECCUBE_BOX_PROJECTION", "USING_STEREO_MATRICES"),
                         ["ForwardBase", "ForwardAdd", "ShadowCaster", "MotionVectors"])

    def test_a_copy_of_the_shader_can_give_each_piece_its_own_time(self) -> None:
        example = re.findall(r"#define VATBAKE_PIECE_TIME.*", (ROOT / "docs/guide/unity.md").read_text())[0]
        self.compile(f'{example}\n#include "vatbake_lit.hlsl"\n', "vert", "surface_vertex", [])

    def test_the_graph_nodes_compile(self) -> None:
        self.compile((FAKES / "graph.hlsl").read_text(), "vert", "main", [])

    def test_the_properties_are_the_passes_inputs(self) -> None:
        declared = r"(?:TEXTURE2D\w*\(|PROP\(\w+, |^  float4? )(_\w+)[);]"
        inputs = set(re.findall(declared, (KIT / "vatbake_surface.hlsl").read_text(), re.M))
        states = set(re.findall(r"\[(_\w+)\]", SHADER)) | set(re.findall(r"Toggle\(\w+\)\] (_\w+)", SHADER))
        self.assertEqual(PROPERTIES, inputs - {"_BaseMap_ST"} | states)


class Scripts(OutsideTest):
    built: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="vatbake-test-")
        cls.addClassCleanup(scratch.cleanup)
        cls.built = Path(scratch.name)
        # As in a game's build, the player is compiled without UnityEditor.
        for arguments in (["-t:library", "-out:Game.dll", FAKES / "UnityEngine.cs", *KIT.glob("*.cs")],
                          ["-r:Game.dll", "-out:Drive.exe", FAKES / "UnityEditor.cs", FAKES / "Drive.cs",
                           *KIT.glob("Editor/*.cs")]):
            subprocess.run(["mcs", "-warn:4", "-warnaserror", *map(str, arguments)], cwd=cls.built, check=True)

    def setUp(self) -> None:
        super().setUp()
        bake = (self.folder / BAKE).parent
        bake.mkdir(parents=True)
        for name in (*FILES.values(), *(f"old_hut_image{i}.png" for i in range(4)), "../VatbakeLit.shader"):
            (bake / name).touch()
        self.describe()

    def describe(self, **changes: object) -> None:
        (self.folder / f"{BAKE}.vatbake").write_text(json.dumps({**DESCRIPTION, **changes}))

    def drive(self, *words: object) -> Any:
        return json.loads(self.call("mono", self.built / "Drive.exe", *words))

    def imported(self, *options: str, size: tuple[int, int] = (40, 120), texels: str = "RGBAFloat") -> Any:
        return self.drive("Import", f"{BAKE}.vatbake", *size, texels, *options)

    def assert_refused(self, result: Any, reason: str) -> None:
        self.assertIsNone(result["materials"])
        self.assertRegex(result["log"][0], f"^{BAKE}.vatbake: .*{reason}")

    def test_data_textures_are_imported_exactly(self) -> None:
        # The stand-in's Default platform refuses RGBAFloat.
        for name, precision, default, texels in (("position", "float", "Automatic", "RGBAFloat"),
                                                 ("rotation", "half", "RGBAHalf", "RGBAHalf"),
                                                 ("pieces", "byte", "RGBA32", "RGBA32")):
            self.describe(precision=precision)
            result = self.drive("Preprocess", f"{BAKE}_{name}.exr")
            self.assertEqual(result["needs"], [f"{BAKE}.vatbake"])
            whole = {"textureCompression": "Uncompressed", "maxTextureSize": 16384}
            self.assertEqual(list(result["settings"].pop("FakePlatforms").values()),
                             [{"name": "DefaultTexturePlatform", "overridden": False, "format": default, **whole},
                              {"name": "Standalone", "overridden": True, "format": texels, **whole}])
            self.assertEqual(result["settings"], {
                "textureType": "Default", "textureShape": "Texture2D", "alphaSource": "FromInput", "npotScale": "None",
                "sRGBTexture": False, "alphaIsTransparency": False, "mipmapEnabled": False, "filterMode": "Point",
                "wrapMode": "Clamp", "ignorePngGamma": True})

    def test_a_platform_gets_only_a_format_that_it_has(self) -> None:
        for precision, expected in (("half", (True, "RGBAHalf")), ("float", (False, "Automatic"))):
            self.describe(precision=precision)
            phone = self.drive("Preprocess", f"{BAKE}_position.exr", "ios")["settings"]["FakePlatforms"]["iPhone"]
            self.assertEqual((phone["overridden"], phone["format"]), expected)

    def test_images_are_imported_for_their_use(self) -> None:
        self.describe(materials=[MAPPED])
        color, normal, finish, occlusion = (self.drive("Preprocess", f"{BAKE}_image{i}.png")["settings"]
                                            for i in range(4))
        self.assertEqual((color["textureType"], color["sRGBTexture"]), ("Default", True))
        self.assertEqual(normal["textureType"], "NormalMap")
        self.assertFalse(finish["sRGBTexture"] or occlusion["sRGBTexture"])

    def test_the_mesh_keeps_its_lookup_and_gets_the_bounds_of_the_whole_fall(self) -> None:
        result = self.drive("Preprocess", f"{BAKE}.fbx")
        self.assertEqual(result["bounds"], [[-9, -14, -8], [7, 6, 5]])
        self.assertEqual(result["settings"], {
            "globalScale": 1, "useFileScale": True, "bakeAxisConversion": False, "weldVertices": False,
            "generateSecondaryUV": False, "swapUVChannels": False, "meshCompression": "Off", "importNormals": "Import",
            "isReadable": False, "materialImportMode": "ImportViaMaterialDescription"})

    def test_other_assets_are_left_alone(self) -> None:
        for path in ("Assets/sky.exr", "Assets/old_hut_position.exr", f"{BAKE}_mine.png"):
            self.assertEqual(self.drive("Preprocess", path)["settings"]["textureType"], "Sprite")
        self.assertEqual(self.drive("Preprocess", "Assets/old_hut.fbx")["settings"]["globalScale"], 100)

    def test_the_prefab_has_every_value_filled_in(self) -> None:
        result = self.imported()
        self.assertEqual((result["log"], result["place"], result["playing"]), ([], [100, 0, -50], True))
        self.assertEqual(result["added"], ["material stone", "material glass", "prefab"])
        self.assertLessEqual({f"Assets/vatbake/old_hut/{name}" for name in FILES.values()}, set(result["needs"]))
        glass, stone = result["materials"]
        self.assertEqual((glass["name"], glass["queue"], glass["keywords"]),
                         ("glass", 3000, ["_SURFACE_TYPE_TRANSPARENT"]))
        self.assertEqual([glass["values"][key] for key in ("_SrcBlend", "_DstBlend", "_ZWrite", "_Cull")],
                         [5, 10, 0, 2])
        self.assertEqual((stone["shader"], stone["instanced"], stone["queue"], stone["keywords"]),
                         ("Assets/vatbake/VatbakeLit.shader", True, 2450, ["_NORMALMAP", "_ALPHATEST_ON"]))
        self.assertLessEqual({key.split(".")[0] for key in {**glass["values"], **stone["values"]}}, PROPERTIES)
        values = stone["values"]
        self.assertEqual([round(v, 4) for v in values.pop("_BaseColor")], [0.5, 0, 1, 0.5])  # sRGB
        self.assertEqual([round(v, 4) for v in values.pop("_EmissionColor")], [1, 0, 0, 1])
        self.assertEqual(values, {
            "_VatbakePositions": FILES["position"], "_VatbakeRotations": FILES["rotation"],
            "_VatbakePieces": FILES["pieces"], "_VatbakeGrid": [40, 1, 0, 1], "_VatbakeClip": [0, 120, 30, 0],
            "_VatbakeScales": FILES["pieces"], "_VatbakeKind": [0, 0, 0, 0], "_VatbakeMode": 0,
            "_BaseMap": "old_hut_image0.png", "_BumpMap": "old_hut_image1.png", "_EmissionMap": "old_hut_image0.png",
            "_MetallicRoughnessMap": "old_hut_image2.png", "_EmissionStrength": 4, "_Metallic": 0.25,
            "_Roughness": 0.75, "_VertexColors": 1, "_Cull": 0, "_UseBumpMap": 1, "_AlphaClip": 1,
            "_VatbakeSpeed": 0, "_VatbakeStartTime": 0, "_Cutoff": 0.5, "_BumpScale": 1, "_OcclusionStrength": 1,
            # The map covers 1/8 to 3/8 from the top of the image, which is 5/8 to 7/8 from the bottom.
            "_BaseMap.scale": [2, 0.25], "_BaseMap.offset": [0.5, 0.625]})

    def test_a_bone_pack_has_its_scales_clips_and_further_meshes(self) -> None:
        self.describe(**BONES)
        for tail in ("scale.exr", "mesh_1.fbx"):
            (self.folder / f"{BAKE}_{tail}").touch()
        self.assertEqual(self.drive("Preprocess", f"{BAKE}_scale.exr"), self.drive("Preprocess", f"{BAKE}_pieces.exr"))
        main, more, other = (self.drive("Preprocess", f"{BAKE}{tail}.fbx") for tail in ("", "_mesh_1", "_mesh_2"))
        self.assertEqual(more, main)
        self.assertEqual((main["settings"]["isReadable"], other["settings"]["globalScale"]), (True, 100))

        self.assert_refused(self.imported(), "old_hut_scale.exr was shrunk")  # it has two rows a frame
        result = self.imported(size=(40, 240))
        self.assertEqual(result["clips"], [{"name": "Walk on", "range": [0, 20, 30, 1], "speed": 2,
                                            "path": [0, 0, 1] * 21},
                                           {"name": "Jump", "range": [20, 100, 30, 0], "speed": 0, "path": []}])
        self.assertEqual(result["more"], [{"name": "Mesh 1", "active": False, "place": [100, 0, -50], "shared": True}])
        self.assertEqual([result["materials"][0]["values"][f"_Vatbake{key}"] for key in ("Scales", "Kind", "Mode")],
                         ["old_hut_scale.exr", [1, 1, 0, 0], 1])

    @needs_corpus
    def test_the_descriptions_that_pack_writes_are_read(self) -> None:
        for mode in ("vertex", "bone"):
            self.vatbake("pack", CORPUS / "characters/Fox.glb", "-o", mode, "--mode", mode, "--name", "fox",
                         "--engine", "unity")
            settings = self.drive("Preprocess", f"{mode}/unity/vatbake/fox/fox.fbx")["settings"]
            self.assertEqual((settings["globalScale"], settings["isReadable"]), (1, mode == "bone"))

    def test_a_clip_is_chosen_by_name_and_loops_if_it_can(self) -> None:
        frames = self.drive("Clips", 1, "Jump", 1, "Run:0", 1)["frames"]
        self.assertEqual([(frame["_VatbakeClip"][0], frame["_VatbakeMode"], frame["_VatbakeFade"]) for frame in frames],
                         [(0, 1, 0), (20, 0, 0), (70, 1, 0)])
        for step in ("Fly", "Fly:1"):
            self.assertIn("has no clip 'Fly'. It has: Walk, Jump, Run.", self.drive("Clips", step))

    def test_motion_follows_a_cross_fade_from_start_to_end(self) -> None:
        def pose(frame: Any, when: str) -> dict[tuple[int, float], float]:
            fade = frame[f"_Vatbake{when}Fade"]
            return {(frame[f"_Vatbake{slot}Clip"][0], frame[f"_Vatbake{when}{slot}Time"]): share
                    for slot, share in (("", 1 - fade), ("Next", fade)) if share > 0}

        frames = self.drive("Clips", 2, "Jump:0.5", 4)["frames"]
        poses = [pose(frame, "") for frame in frames]
        self.assertEqual(poses, [{(0, 0): 1}, {(0, 0.25): 1}, {(0, 0.5): 1}, {(0, 0.75): 0.5, (20, 0.25): 0.5},
                                 {(20, 0.5): 1}, {(20, 0.75): 1}])
        self.assertEqual([pose(frame, "Previous") for frame in frames[1:]], poses[:-1])
        self.assertEqual((frames[3]["_VatbakeMode"], frames[3]["_VatbakeNextMode"]), (0, 1))

    def test_a_fade_that_is_cut_short_keeps_the_stronger_clip_and_meshes_and_props_follow(self) -> None:
        for wait, kept in ((1, 0), (3, 20)):
            result = self.drive("Clips", 1, "Jump:1", wait, "Run:1", 2)
            last = result["frames"][-1]
            self.assertEqual((last["_VatbakeClip"][0], last["_VatbakeNextClip"][0], last["_VatbakeFade"]),
                             (70, kept, 0.75))
            self.assertEqual((result["lod"], result["prop"]), (last, last))

    def test_the_player_follows_root_motion_over_laps_and_through_a_fade(self) -> None:
        step = 3 * 0.25  # 3 m/s, for a frame
        for place, steps in zip(self.drive("Travel"), [1, 2, 3, 4, 5, 5.5, 5.5], strict=True):
            self.assertAlmostEqual(place[2], steps * step, places=5)

    def hooks(self, mode: str, *times: float) -> Any:
        poses = [value for frame in range(5) for value in (0, frame, 0, 0, 0.6, 0, 0.8)]
        self.describe(frames=5, clips=[{"name": "collapse", "clip": [0, 5, 2, 0]}],
                      events=[{"kind": kind, "time": time, "position": [1, 2, 3], "strength": 0.5, "piece": time}
                              for time, kind in enumerate(("release", "impact", "impact"))],
                      sockets=[{"name": "SOCKET_fire", "piece": 3, "frames": poses}])
        return self.drive("Hooks", f"{BAKE}.vatbake", 40, 5, "RGBAFloat", mode, *times)

    def test_events_fire_once_in_each_forward_pass(self) -> None:
        for mode, pieces in (("Once", [[], [0], [1], [], [], [1, 2], [], []]),
                             ("Loop", [[], [0], [1], [], [], [0, 1, 2], [1], [0, 2]]),
                             ("PingPong", [[], [0], [1], [], [], [1, 2], [], [0]]), ("Reverse", [[]] * 8)):
            frames = self.hooks(mode, 0, 0.5, 1.5, 1.5, 0.5, 2.5, 3.5, 4.5)
            self.assertEqual([[event[4] for event in frame["fired"]] for frame in frames], pieces, mode)
        self.assertEqual([event[:5] for event in self.hooks("Once", 0, 1.5)[1]["fired"]],
                         [["Release", 0, [101, 2, -47], 0.5, 0], ["Impact", 1, [101, 2, -47], 0.5, 1]])

    def test_stages_play_in_turn_with_dust_and_end_in_rubble(self) -> None:
        for tail in ("rubble", "lod1"):
            (self.folder / f"{BAKE}_{tail}.fbx").touch()
        crack: dict[str, Any] = {"kind": "crack", "position": [1, 2, 3], "strength": 1, "piece": 0,
                                 "velocity": [0, -1, 0], "size": 0.5, "material": "wood", "color": [1, 0, 0]}
        self.describe(frames=6, files={**FILES, "rubble": "old_hut_rubble.fbx"}, lods=[{**LODS[0], "screen_size": 0.5}],
                      clips=[{"name": "hit", "clip": [0, 3, 2, 0]}, {"name": "fall", "clip": [3, 3, 2, 0]}],
                      events=[{**crack, "time": 0.5}, {**crack, "time": 2}])
        found = self.drive("Stages", f"{BAKE}.vatbake", 40, 6, "RGBAFloat", "next", 9, "next", 9, "next", "hit", "fall")
        # The clip, whether there was one more, whether the bake and the rubble show, and the puffs so far.
        self.assertEqual(found["steps"], [["hit", True, True, False, 0], ["hit", True, True, False, 1],
                                          ["fall", True, True, False, 1], ["fall", True, False, True, 2],
                                          ["fall", False, False, True, 2], ["hit", True, True, False, 2],
                                          ["fall", True, False, True, 2]])
        self.assertEqual(found["dust"][0], {"position": [101, 2, -47], "startSize": 0.5, "count": 4})
        self.assertEqual((found["heap"], found["hulls"]), ("heap", [True, True]))
        self.assertEqual((found["still"], found["lods"]), ({"_VatbakeSpeed": 0}, [False]))
        self.assertEqual(self.drive("Preprocess", f"{BAKE}_rubble.fbx")["settings"]["globalScale"], 1)

    def test_a_socket_follows_its_frames_and_what_it_holds_stays_shown(self) -> None:
        for mode, *heights in (("Once", 0.5, 4), ("Loop", 0.5, 1.5), ("PingPong", 0.5, 2.5), ("Reverse", 3.5, 0)):
            self.assertEqual([(f["position"], f["localRotation"], f["hidden"]) for f in self.hooks(mode, 0.25, 2.75)],
                             [([100, height, -50], [0, 0.6, 0, 0.8], False) for height in heights], mode)
        self.describe(sockets=[{"name": "SOCKET_fire", "piece": 3, "frames": [0] * 7}])
        self.assert_refused(self.imported(), "wrong number of frames")

    def test_the_materials_can_use_another_shader(self) -> None:
        self.assertEqual([made["shader"] for made in self.imported("own-shader")["materials"]], ["Own", "Own"])

    def test_a_gamma_project_gets_a_warning(self) -> None:
        self.assertIn("Set Color Space to Linear", self.imported("gamma")["log"][0])

    def test_an_hdrp_project_is_told_to_use_a_graph(self) -> None:
        self.assertIn("does not draw in HDRP. Make a Shader Graph", self.imported("hdrp")["log"][0])
        self.assertEqual(self.imported("hdrp", "own-shader")["log"], [])

    def test_the_kit_is_a_package_whose_shader_a_bake_in_assets_finds(self) -> None:
        package = json.loads((KIT / "package.json").read_text())
        game, editor = (json.loads(next(KIT.glob(pattern)).read_text()) for pattern in ("*.asmdef", "Editor/*.asmdef"))
        self.assertEqual((editor["references"], editor["includePlatforms"]), ([game["name"]], ["Editor"]))
        shader = f"Packages/{package['name']}/VatbakeLit.shader"
        (self.folder / shader).parent.mkdir(parents=True)
        (self.folder / "Assets/vatbake/VatbakeLit.shader").rename(self.folder / shader)
        self.assertEqual(self.imported()["materials"][0]["shader"], shader)

    def test_lods_take_over_at_their_distances_and_play_in_step(self) -> None:
        diameter = np.linalg.norm([16, 20, 13])
        for near in (10, 50):  # at 10 m, the bake is larger than the screen
            self.describe(lods=[{**lod, "screen_size": diameter / (2 * distance * np.tan(np.pi / 6))}
                                for lod, distance in zip(LODS, (near, 2 * near))])
            for lod in LODS:
                (self.folder / BAKE).with_name(lod["file"]).touch()
            found = self.drive("Lods", f"{BAKE}.vatbake", 40, 120, "RGBAFloat",
                               *(f"at:{near * share}" for share in (0.99, 1.01, 1.99, 2.01, 1000)))
            self.assertEqual(found["drawn"], [{"name": name, "shown": True, "time": 0.25, "speed": 0}
                                              for name in ("Bake", "LOD 1", "LOD 1", "LOD 2", "LOD 2")])
            self.assertEqual(found["center"], [-1, -4, -1.5])
        self.assertEqual(self.drive("Preprocess", f"{BAKE}_lod2.fbx"), self.drive("Preprocess", f"{BAKE}.fbx"))

    def test_a_real_bake_in_bytes_with_lods_imports(self) -> None:
        self.vatbake("collapse", "--job", ROOT / "samples/wall/wall.toml", "-o", "out", "--name", "wall", "--frames", 4,
                     "--engine", "unity", "--precision", "byte", "--lods", 3)
        path = "out/unity/vatbake/wall/wall.vatbake"
        bake = json.loads((self.folder / path).read_text())
        words = [path, 0, 0, "RGBA32", *(f"slot:{surface['name']}" for surface in bake["materials"])]
        self.assertEqual(self.drive("Import", *words)["log"], [])
        found = self.drive("Lods", *words, *(f"at:{lod['distance'] * share}" for lod in bake["lods"]
                                             for share in (0.99, 1.01)))
        self.assertEqual([mesh["name"] for mesh in found["drawn"]], ["Bake", "LOD 1", "LOD 1", "LOD 2"])

    def shaded(self, values: dict[str, Any], *expressions: str) -> Any:
        """Runs the shader's functions on Mesa. A map's texel is its UVs, and the one piece rises 1 m a frame."""
        for path in (KIT / "vatbake_unity.hlsl", KIT.parent / "vatbake.hlsl", *FAKES.glob("*.hlsl")):
            shutil.copy(path, self.folder)
        source = re.sub(r"^  (float4? _\w+;)", r"static \1", (KIT / "vatbake_surface.hlsl").read_text(), flags=re.M)
        source = re.sub(r"UNITY_DEFINE_INSTANCED_PROP\((\w+), (\w+)\)", r"static \1 \2;", source)
        values = {**DEFAULTS, **values, "_BaseMap_ST": [*values["_BaseMap.scale"], *values["_BaseMap.offset"]]}
        settings = [f"{name} = {literal(value).code};" for name, value in values.items() if f" {name};" in source]
        writes = [f"results[{row}] = float4((float3)({text}), 0);" for row, text in enumerate(expressions)]
        moves, turns = np.zeros((2, 120, 40, 4))
        moves[:, :, 1], moves[:, :, 3], turns[:, :, 3] = np.arange(120)[::-1, None], 1, 1  # rows from the bottom
        return run_hlsl(self.folder, RUN % (SHARED, re.sub(r"CBUFFER_.*", "", source), "\n".join(settings + writes)),
                        {"_VatbakePositions": moves, "_VatbakeRotations": turns, "_VatbakePieces": moves[-1:]},
                        len(expressions))

    def test_each_map_has_its_own_uvs_and_strength(self) -> None:
        self.describe(materials=[MAPPED, GLASS])
        values = self.imported()["materials"][1]["values"]
        self.assertEqual((values["_Cutoff"], values["_OcclusionMap"], "_BaseMapU" in values),
                         (0.25, "old_hut_image3.png", False))
        maps = {"base_color": "Base", "normal": "Bump", "occlusion": "Occlusion", "emissive": "Emission",
                "metallic_roughness": "MetallicRoughness"}
        *uvs, occlusion, normal = self.shaded(values, *(f"SAMPLE_MAP(_{name}Map, pixel).xyz" for name in maps.values()),
                                              "finish_of(pixel).occlusion", "shading_normal(pixel, true)")
        for key, found in zip(maps, uvs):
            placing: Any = MAPPED[key + "_uv"]
            u, up = {0: (1, 2), 2: (3, 4), 3: (5, 6)}[placing[0]]
            across, down = np.reshape(placing[1:], (2, 3)) @ [u, 1 - up, 1]
            np.testing.assert_allclose(found[:2], [across, 1 - down], err_msg=key)
        np.testing.assert_allclose(occlusion, 1 + 0.5 * (uvs[2][0] - 1))
        steeper = uvs[1] * [2, 2, 1]
        np.testing.assert_allclose(normal, steeper / np.linalg.norm(steeper), atol=1e-6)

    def test_the_material_plays_by_itself_on_the_engines_clock(self) -> None:
        result = self.imported("by-itself")
        self.assertFalse(result["playing"])
        values = result["materials"][1]["values"]
        # At speed 2 from 3 s on, at 30 frames a second. The clock is at 4 s, and was at 3.75 s a frame ago.
        cases: list[Any] = [({}, 60, 45), ({"_VatbakeTime": 1}, 90, 75), ({"_VatbakeStartTime": 5}, 0, 0),
                            ({"_VatbakeSpeed": 0, "_VatbakeTime": 1, "_VatbakePreviousTime": 0.5}, 30, 15)]
        for changes, *heights in cases:
            places = self.shaded({**values, **changes}, "play_now(vertex).position", "world_before(vertex, STILL).xyz")
            np.testing.assert_allclose(places, [[0, height, 0] for height in heights], err_msg=str(changes))

    def test_spoilt_textures_are_refused(self) -> None:
        self.assert_refused(self.imported(texels="BC6H"), "old_hut_position.exr was shrunk or compressed")
        self.assert_refused(self.imported(size=(40, 64)), "40 x 64")
        self.describe(grid=[40, 1, 1, 1])
        self.assertEqual(self.imported(size=(120, 40))["log"], [])
        self.assertIn("rounded old_hut_position.exr", self.imported(size=(120, 40), texels="RGBAHalf")["log"][0])
        self.describe(precision="byte", grid=[40, 1, 2, 1])
        self.assertEqual(self.imported("gamma", size=(40, 241), texels="RGBA32")["log"], [])
        self.assert_refused(self.imported(size=(40, 240), texels="RGBA32"), "40 x 240")
        self.assert_refused(self.imported(size=(40, 241), texels="RGBAHalf"), "RGBAHalf")
        self.describe(precision="byte", grid=[40, 1, 3, 1])
        self.assertEqual(self.imported(size=(241, 40), texels="RGBA32")["log"], [])

    def test_a_bake_that_cannot_play_says_why(self) -> None:
        self.describe(materials=[STONE])
        self.assert_refused(self.imported(), "has a material that is not the bake's")
        (self.folder / f"{BAKE}_pieces.exr").unlink()
        self.assert_refused(self.imported(), "old_hut_pieces.exr is missing")
        (self.folder / "Assets/vatbake/VatbakeLit.shader").unlink()
        self.assert_refused(self.imported(), "VatbakeLit.shader is missing")
        self.describe(clips=[])
        self.assert_refused(self.imported(), "has no clips")
        self.describe(precision="nibble")
        self.assert_refused(self.imported(), "cannot play the precision 'nibble'")
        self.describe(mode="fluid")
        self.assert_refused(self.imported(), "cannot play the mode 'fluid'")
        (self.folder / f"{BAKE}.vatbake").write_text('{"generator": "vatbake"')
        self.assert_refused(self.imported(), "not a description")
        self.assertEqual(self.drive("Preprocess", f"{BAKE}.fbx")["settings"]["globalScale"], 100)

    def test_the_curve_starts_after_the_delay_and_a_restart_has_no_motion(self) -> None:
        frames = self.drive("DelayAndCurve")
        self.assertEqual([frame["_VatbakeTime"] for frame in frames], [0, 0, 0, 0.25**2, 0.5**2, 0.75**2, 0])
        self.assertEqual([frame["_VatbakePreviousTime"] for frame in frames], [0, 0, 0, 0, 0.25**2, 0.5**2, 0])
        self.assertLessEqual(set(frames[0]), PROPERTIES)

    def test_play_swaps_even_the_players_parent_and_stop_swaps_back(self) -> None:
        self.assertEqual(self.drive("Swap"), [[True, False], [False, True], [True, False]])

    def test_props_follow_their_leader_with_their_own_delay_and_offset(self) -> None:
        result = self.drive("Props")
        self.assertEqual([frame["_VatbakeTime"] for frame in result["frames"]], [0, 0, 0, 0.5, 1])
        self.assertEqual([result["frames"][-1][key] for key in ("_VatbakePreviousTime", "_VatbakeMode")], [0.5, 2])
        self.assertEqual(result["place"], [11, 2, 3])

    def test_rewind_follows_its_target_and_is_off_without_one(self) -> None:
        first, second, third = self.drive("Rewind")
        self.assertEqual([first["_VatbakePreviousRewindPoint"][0], second["_VatbakePreviousRewindPoint"][0],
                          second["_VatbakeRewindPoint"][0]], [4, 4, 5])
        self.assertEqual((second["_VatbakeRewindRange"][:2], third["_VatbakeRewindRange"][1]), ([2, 8], 0))
        self.assertEqual((third["_VatbakeTime"], third["_Theirs"]), (3, 7))


if __name__ == "__main__":
    unittest.main()
