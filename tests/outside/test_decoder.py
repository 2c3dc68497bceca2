"""The shipped GLSL and HLSL, run in Chromium, against the format's description and the CPU decoder."""
import json
import unittest
from typing import Any

import numpy as np
from harness import ROOT, OutsideTest
from measure import Bake, read_texels
from playback import frames_at, played, rewound

POINT, NEAR, FAR = np.array([2.0, 3.0, 0.5]), 1.0, 4.0
AXES = {"three": np.eye(3), "unity": np.diag([-1.0, 1, 1]), "unreal": np.array([[1.0, 0, 0], [0, 0, 1], [0, 1, 0]])}

# `in_play` is seconds, delay, mode, and 1 to rewind. The fade is toward 0.2 s of the last clip.
GLSL = """#version 300 es
precision highp sampler2D;
%(decoder)s
uniform sampler2D positions, rotations, pieces, scales;
in vec3 in_place, in_normal;
in vec4 in_lookup, in_play;
out vec3 place;
out vec3 normal;
void main() {
  vec4 grid = vec4(%(grid)s), clip = vec4(%(clip)s), next = vec4(%(next)s);
  vec2 kind = vec2(%(kind)s);
  int piece = vat_column(kind, in_lookup);
  vec4 rest = vat_rest(pieces, grid, piece);
  float frame = vat_frame(clip, in_play.x, in_play.y, int(in_play.z));
  frame = vat_rewind(frame, rest, vec3(%(point)s), vec2(%(range)s) * in_play.w);
  vec3 moved = in_place, turned = in_normal, tangent = in_normal;
  if (%(is_plain)s) {
    vec4 turn = vat_turn(rotations, grid, clip, piece, frame);
    moved += vat_displacement(moved, rest.xyz, vat_move(positions, grid, clip, piece, frame), turn);
    turned = vat_rotate(turn, turned);
  } else {
    vat_play(positions, rotations, pieces, scales, grid, kind, in_lookup, clip, frame, next, 0.2 * next.z, %(fade)s,
             moved, turned, tangent);
  }
  place = moved;
  normal = turned;
}"""
HLSL = """#include "out/%(engine)s/vatbake/vatbake_%(engine)s.hlsl"
Texture2D positions, rotations, pieces, scales;
void main(float3 in_place : A, float3 in_normal : B, float4 in_lookup : C, float4 in_play : D,
          out float3 place : E, out float3 normal : F) {
  float4 grid = float4(%(grid)s), clip = float4(%(clip)s), next = float4(%(next)s);
  float3 center = float3(%(point)s);
  float2 range = float2(%(range)s) * in_play.w, kind = float2(%(kind)s);
  float fade = %(fade)s;
"""
CALLS = {"unity": """
  VatbakeVertex v = vatbake_unity(positions, rotations, pieces, scales, grid, kind, in_lookup, in_place, in_normal,
      in_normal, clip, in_play.x, in_play.y, in_play.z, next, 0.2, 0, fade,
      float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1), center, range);
  place = v.position;
  normal = v.normal;
}""", "unreal": """
  float3 turned = in_normal, tangent = in_normal, offset;
  float4 rest;
  float index;
  vat_unreal(positions, rotations, pieces, scales, grid, kind, in_lookup, in_place, clip, in_play.x, in_play.y,
             next, 0.2, 0, fade, in_play.z, center, range, float3(1, 1, 1), turned, tangent, offset, rest, index);
  place = in_place + offset;
  normal = turned;
}"""}


def listed(numbers: Any) -> str:
    return ", ".join(str(float(number)) for number in numbers)


class Decoder(OutsideTest):
    def source(self, engine: str, unit: float, fade: float) -> str:
        kit = self.folder / "out" / ("unreal" if engine == "three" else engine)
        stated = json.loads((kit / "vatbake/scene_vat/scene_vat.vatbake").read_text())
        values = {"engine": engine, "grid": listed(stated["grid"]), "clip": listed(stated["clip"]),
                  "next": listed(stated["clips"][-1]["clip"]), "kind": listed(stated["kind"]), "fade": float(fade),
                  "is_plain": "false" if fade else "true",
                  "point": listed(POINT @ AXES[engine] * unit), "range": listed((NEAR * unit, FAR * unit)),
                  "decoder": (self.folder / "out/three/vatbake/vatbake.glsl").read_text()}
        if engine == "three":
            return GLSL % values
        (self.folder / "a.hlsl").write_text(HLSL % values + CALLS[engine])
        self.call("glslangValidator", "-D", "-V", "-S", "vert", "-e", "main", "--auto-map-bindings",
                  "--auto-map-locations", "-I.", "a.hlsl", "-o", "a.spv")
        return self.call("spirv-cross", "--es", "--version", 300, "a.spv").replace("mediump", "highp")

    def check(self, bake: Bake, fade: float = 0) -> None:
        random, count = np.random.default_rng(1), bake.info["pieces"]
        seconds = random.uniform(-0.3, 3, count)
        seconds[::3] = random.integers(0, bake.info["frames"] - 1, count)[::3] / bake.info["fps"]  # whole frames
        play = np.column_stack([seconds + 0.25, np.full(count, 0.25), random.integers(0, 4, count),
                                random.integers(0, 2, count)])[bake.piece]
        if fade:  # the kits give the second clip the first one's delay, mode and rewind
            play = np.column_stack([seconds[bake.piece], play[:, 1:] % 2 * (0, 1, 0)])
        frames = frames_at(bake, seconds[bake.piece], play[:, 2].astype(int))
        frames = np.where(play[:, 3], rewound(bake, frames, POINT, NEAR, FAR).clip(0), frames)
        places, normals = played(bake, frames, 0, 0.2 * bake.info["fps"], -1, fade)
        size = np.ptp(bake.vertices, axis=0).max()
        self.assertGreater(np.abs(places - bake.vertices).max(), 0.1 * size)
        for engine, axes in AXES.items():
            unit, rows = 100 if engine == "unreal" else 1, slice(None, None, -1 if engine == "unity" else 1)
            files = {"scale": bake.info["files"]["pieces"], **bake.info["files"]}
            textures = {name: read_texels(self.folder / "out" / files[role])[rows] for name, role in (
                ("positions", "position"), ("rotations", "rotation"), ("pieces", "pieces"), ("scales", "scale"))}
            lookup = np.tile(bake.lookup, 2)[:, :4]
            lookup = lookup if engine == "three" else lookup * (1, -1, 1, -1) + (0, 1, 0, 1)
            lookup = lookup if bake.info["mode"] == "bone" else lookup.astype(np.float16)
            result = np.reshape(self.browse("feedback.mjs", {
                "source": self.source(engine, unit, fade), "textures": textures,
                "precision": bake.info["texture"]["precision"],
                "attributes": {"in_place": bake.vertices @ axes * unit, "in_normal": bake.normals @ axes,
                               "in_lookup": lookup, "in_play": play}}), (-1, 2, 3))
            self.assertLess(np.abs(result[:, 0] / unit - places @ axes).max(), 1e-4 * size, engine)
            self.assertLess(np.abs(result[:, 1] - normals @ axes).max(), 1e-4, engine)

    def bake(self, kind: str, pieces: int, *flags: object) -> Bake:
        return self.collapse(kind, pieces, "--frames", 30, "--fps", 24, "--engine", "unreal,unity,three", *flags)

    def test_more_than_1024_pieces_in_wrapped_rows(self) -> None:
        self.check(self.bake("bridge", 1100, "--max-width", 300, "--sweep", "+x"))

    def test_half_textures_with_a_row_a_piece_and_padding(self) -> None:
        self.check(self.bake("tower", 50, "--precision", "half", "--layout", "piece-rows", "--max-width", 7,
                             "--power-of-two"))

    def test_byte_textures_in_both_layouts(self) -> None:
        for layout in ("frame-rows", "piece-rows"):
            self.check(self.bake("tower", 50, "--precision", "byte", "--layout", layout, "--max-width", 7,
                                 "--power-of-two"))

    def test_bones_and_vertices_with_a_fade_to_another_clip(self) -> None:
        for mode in ("bone", "vertex"):
            self.vatbake("pack", ROOT / "samples/warrior/warrior.glb", "-o", "out", "--name", "scene_vat", "--mode",
                         mode, "--clip", "run", "--clip", "attack", "--engine", "unreal,unity,three")
            self.check(Bake(self.folder / "out"), 0.3)

    def test_uneven_scale(self) -> None:
        self.vatbake("bones", ROOT / "samples/warrior/warrior.glb", "-o", "scene.glb", "--set",
                     'node=[{kind="modify", bones="spine", scale=[[0, 1, 1, 1], [1, 2, 0.7, 1.2]]}]')
        for precision, needs in (("float", ["scale"]), ("byte", ["scale", "byte"])):
            self.vatbake("pack", "scene.glb", "-o", "out", "--clip", "attack", "--engine", "unreal,unity,three",
                         "--precision", precision)
            bake = Bake(self.folder / "out")
            self.assertEqual(bake.info["requires"], needs)
            self.check(bake, 0.1)

    def test_the_cpu_decoder_gives_the_same(self) -> None:
        bake = self.bake("tower", 20)
        for piece, frame in ((3, 20), (11, 27.3)):
            stated = self.vatbake("verify", "out", "--piece", piece, "--frame", frame)["transform"]
            arms, q = bake.vertices[bake.piece == piece] - stated["pivot"], np.array(stated["rotation"])
            turned = arms + 2 * np.cross(q[:3], np.cross(q[:3], arms) + q[3] * arms)
            np.testing.assert_allclose(played(bake, frame)[0][bake.piece == piece],
                                       turned + stated["pivot"] + stated["offset"], atol=1e-5)


if __name__ == "__main__":
    unittest.main()
