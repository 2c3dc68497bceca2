"""The two material functions that play a bake."""
# Written by vatbake. MIT licence.
from pathlib import Path
from typing import Any

import unreal  # type: ignore

from vatbake_graph import EDIT, Graph, Pin, assign

HERE = Path(__file__).resolve().parent
AXES = {"X": (1.0, 0.0, 0.0), "Y": (0.0, 1.0, 0.0), "Z": (0.0, 0.0, 1.0)}
# Per-instance custom data, in order. A fade is given as its length, because instances keep no previous values.
INSTANCE_DATA = ("Delay", "First", "Frames", "Fps", "Loops",
                 "NextDelay", "NextFirst", "NextFrames", "NextFps", "NextLoops", "FadeSeconds")

# The compiler drops the playback, which nothing here reads.
PIECE = """
float3 none = float3(0, 0, 0), normal = none, tangent = none, offset;
float4 rest;
float index;
float4 still = float4(0, 1, 1, 0);
decoder.vat_unreal(Pieces, Pieces, Pieces, Pieces, Grid, Kind.xy, float4(Lookup, MoreLookup), none,
                   still, 0.0, 0.0, still, 0.0, 0.0, 0.0, 0.0, none, none.xy, none,
                   normal, tangent, offset, rest, index);
Pivot = rest.xyz;
ReleaseFrame = rest.w;
return index;
"""

# Unreal takes a mesh's normals to the world with the scale left out, so that is what is undone.
VERTEX = """
float3 scale = float3(length(AxisX), length(AxisY), length(AxisZ));
float3 divisor = max(scale, 1e-8);
float3x3 facing = float3x3(AxisX / divisor.x, AxisY / divisor.y, AxisZ / divisor.z);
float3 normal = mul(facing, BasisZ), tangent = mul(facing, BasisX), offset;
float4 rest;
float index;
float4 played = OwnFrames > 0.0 ? float4(OwnFirst, OwnFrames, OwnFps, OwnLoops) : Clip;
float4 next = OwnNextFrames > 0.0 ? float4(OwnNextFirst, OwnNextFrames, OwnNextFps, OwnNextLoops) : NextClip;
float next_seconds = NextSeconds < 0.0 ? Seconds : NextSeconds + Elapsed, next_delay = Delay + OwnNextDelay;
float fade = OwnFadeSeconds > 0.0 ? (next_seconds - next_delay) / OwnFadeSeconds : Fade;
decoder.vat_unreal(Positions, Rotations, Pieces, Scales, Grid, Kind.xy, float4(Lookup, MoreLookup), Position,
                   played, Seconds, Delay + OwnDelay, next, next_seconds, next_delay, fade, Mode,
                   Center, float2(RewindNear, RewindFar), scale, normal, tangent, offset, rest, index);
MovedNormal = mul(normal, facing);
MovedTangent = float4(mul(tangent, facing), dot(cross(BasisZ, BasisX), BasisY) < 0.0 ? -1.0 : 1.0);
return mul(offset * scale, facing);
"""

# Unreal turns only tangent-space normals round on back faces.
PIXEL = """
float3 bitangent = cross(MovedNormal, MovedTangent.xyz) * MovedTangent.w;
WorldTangent = MovedTangent.xyz;
return normalize(Bump.x * MovedTangent.xyz + Bump.y * bitangent + Bump.z * MovedNormal) * Side;
"""


def decoder() -> str:
    """A Custom node is a function body, where functions can be declared only as a struct's members."""
    text = "".join((HERE / name).read_text(encoding="utf-8") for name in ("vatbake.hlsl", "vatbake_unreal.hlsl"))
    body = "\n".join(line for line in text.splitlines() if not line.startswith("#"))
    return f"struct VatDecoder {{\n{body}\n}};\nVatDecoder decoder;"


def data_texture(graph: Graph, name: str, blank: Any) -> Pin:
    return graph.parameter(unreal.MaterialExpressionTextureObjectParameter, name, texture=blank,
                           sampler_type=unreal.MaterialSamplerType.SAMPLERTYPE_LINEAR_COLOR)


def piece_inputs(graph: Graph, blank: Any) -> dict[str, Pin]:
    return {"Pieces": data_texture(graph, "VatPieces", blank), "Grid": graph.vector4("VatGrid", (1, 1, 0, 0)),
            "Kind": graph.vector("VatKind", (0, 0, 0, 0)),
            "Lookup": graph.node(unreal.MaterialExpressionTextureCoordinate, coordinate_index=1),
            "MoreLookup": graph.node(unreal.MaterialExpressionTextureCoordinate, coordinate_index=2)}


def for_motion_vectors(graph: Graph, now: Pin, before: Pin, size: int, is_set: str) -> Pin:
    """Unreal compiles the offset again for the previous frame. An unset value there means no motion."""
    previous = graph.custom("Previous, if set", f"return {is_set};", size, {"Now": now, "Before": before})
    return graph.node(unreal.MaterialExpressionPreviousFrameSwitch, {"Current Frame": now, "Previous Frame": previous})


def changing_scalar(graph: Graph, name: str, default: float) -> Pin:
    return for_motion_vectors(graph, graph.scalar(f"Vat{name}", default), graph.scalar(f"VatPrevious{name}", -1.0), 1,
                              "Before < 0.0 ? Now : Before")


def elapsed(graph: Graph) -> Pin:
    """The seconds that the material has played by itself. For motion vectors, Unreal turns its clock back a frame."""
    return graph.custom("Seconds played", "return Speed * max(Clock - Start, 0.0);", 1, {
        "Clock": graph.node(unreal.MaterialExpressionTime), "Speed": graph.scalar("VatSpeed", 0.0),
        "Start": graph.scalar("VatStartTime", 0.0)})


def clip_inputs(graph: Graph) -> dict[str, Pin]:
    return {"Clip": graph.vector4("VatClip", (0, 1, 30, 0)), "NextClip": graph.vector4("VatNextClip", (0, 1, 30, 0)),
            "NextSeconds": changing_scalar(graph, "NextTime", -1.0), "Fade": changing_scalar(graph, "Fade", 0.0),
            "Elapsed": elapsed(graph),
            **{"Own" + name: graph.node(unreal.MaterialExpressionPerInstanceCustomData, data_index=index)
               for index, name in enumerate(INSTANCE_DATA)}}


def axes_in_world(graph: Graph, prefix: str, space: Any) -> dict[str, Pin]:
    return {prefix + name: graph.node(unreal.MaterialExpressionTransform, {"": graph.constant(*axis)},
                                      transform_source_type=space,
                                      transform_type=unreal.MaterialVectorCoordTransform.TRANSFORM_WORLD)
            for name, axis in AXES.items()}


def rewind_inputs(graph: Graph) -> dict[str, Pin]:
    center = for_motion_vectors(graph, graph.vector("VatRewindCenter", (0, 0, 0, 1)),
                                graph.vector4("VatPreviousRewindCenter", (0, 0, 0, 0)), 3,
                                "Before.w > 0.0 ? Before.xyz : Now")
    spaces = unreal.MaterialPositionTransformSource
    local = graph.node(unreal.MaterialExpressionTransformPosition, {"": center},
                       transform_source_type=spaces.TRANSFORMPOSSOURCE_WORLD,
                       transform_type=spaces.TRANSFORMPOSSOURCE_INSTANCE)
    return {"Center": local, "RewindNear": graph.scalar("VatRewindNear", 0.0),
            "RewindFar": graph.scalar("VatRewindFar", 0.0)}


def build_piece_function(function: Any, blank: Any) -> None:
    """Apart from the player, because a node's outputs cannot feed its own Time."""
    graph = Graph(function, "VatBake")
    piece = graph.custom("vatbake piece", decoder() + PIECE, 1, piece_inputs(graph, blank), Pivot=3, ReleaseFrame=1)
    time = graph.node(unreal.MaterialExpressionAdd, {"A": changing_scalar(graph, "Time", 0.0), "B": elapsed(graph)})
    graph.outputs(PieceIndex=piece, Pivot=piece.output("Pivot"), ReleaseFrame=piece.output("ReleaseFrame"), Time=time)
    assign(function, expose_to_library=True, description="A vatbake piece, and the time for MF_VatBake.")
    EDIT.update_material_function(function)


def build_play_function(function: Any, piece_function: Any, blank: Any) -> None:
    graph = Graph(function, "VatBake")
    spaces, types = unreal.MaterialVectorCoordTransformSource, unreal.FunctionInputType
    piece = graph.call(piece_function)
    vertex = graph.custom("vatbake vertex", decoder() + VERTEX, 3, {
        "Seconds": graph.input("Time", types.FUNCTION_INPUT_SCALAR, piece.output("Time"), "Seconds, for each piece."),
        "Delay": graph.scalar("VatDelay", 0.0),
        "Mode": graph.scalar("VatMode", -1.0),
        "Positions": data_texture(graph, "VatPositions", blank),
        "Rotations": data_texture(graph, "VatRotations", blank),
        "Scales": data_texture(graph, "VatScales", blank),
        "Position": graph.node(unreal.MaterialExpressionPreSkinnedPosition),
        **piece_inputs(graph, blank),
        **clip_inputs(graph),
        **rewind_inputs(graph),
        **axes_in_world(graph, "Axis", spaces.TRANSFORMSOURCE_INSTANCE),
        **axes_in_world(graph, "Basis", spaces.TRANSFORMSOURCE_TANGENT),
    }, MovedNormal=3, MovedTangent=4)
    pixel = graph.custom("vatbake pixel", PIXEL, 3, {
        **{name: graph.node(unreal.MaterialExpressionVertexInterpolator, {"": vertex.output(name)})
           for name in ("MovedNormal", "MovedTangent")},
        "Bump": graph.input("TangentNormal", types.FUNCTION_INPUT_VECTOR3, graph.constant(0, 0, 1), "A normal map."),
        "Side": graph.node(unreal.MaterialExpressionTwoSidedSign),
    }, WorldTangent=3)
    graph.outputs(WorldPositionOffset=vertex, WorldNormal=pixel, WorldTangent=pixel.output("WorldTangent"),
                  **{name: piece.output(name) for name in ("PieceIndex", "Pivot", "ReleaseFrame")})
    assign(function, expose_to_library=True, description="Plays a vatbake bake. Turn off Tangent Space Normal.")
    EDIT.update_material_function(function)
