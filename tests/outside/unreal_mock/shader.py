"""Turns a material graph into HLSL in the way of Unreal's translator, and runs it on Mesa."""
import ctypes
import functools
import subprocess
from pathlib import Path
from typing import Any, NamedTuple, Optional

import numpy as np

from .editor import Node, Object


class Value(NamedTuple):
    code: str
    size: int  # floats, or 0 for a texture


class Stage(NamedTuple):
    pixel: bool = False
    previous: bool = False
    calls: tuple[Node, ...] = ()


def literal(numbers: Any) -> Value:
    flat = np.ravel(numbers)
    return Value(f"float{len(flat) if len(flat) > 1 else ''}({', '.join(repr(float(x)) for x in flat)})", len(flat))


def type_of(size: int) -> str:
    return ("Texture2D", "float", "float2", "float3", "float4")[size]


class Shader:
    """One vertex of one instance. `scene` holds what the engine would supply, with row vectors."""

    def __init__(self, parameters: dict[str, Any], scene: dict[str, Any]) -> None:
        self.parameters, self.scene = parameters, scene
        self.functions: list[str] = []
        self.lines: list[str] = []
        self.textures: set[str] = set()
        self.lookups: dict[str, Value] = {}
        self.customs: dict[tuple[Node, Stage], dict[str, Value]] = {}

    def custom(self, node: Node, stage: Stage) -> dict[str, Value]:
        inputs = {name: self.value(*node.wires[name], stage) for name in node.input_pins()}
        name = f"Custom{len(self.functions)}"
        pins = {"": node, **{pin.values["output_name"]: pin for pin in node.values["additional_outputs"]}}
        outputs = {key: Value(f"{name}_{key}", int(pin.values["output_type"].name[-1])) for key, pin in pins.items()}
        more = {key: value for key, value in outputs.items() if key}
        declared = [f"{type_of(value.size)} {key}" for key, value in inputs.items()]
        declared += [f"inout {type_of(value.size)} {key}" for key, value in more.items()]
        # Unreal's compilers take a struct with methods inside a function. glslang needs it outside.
        struct, end, body = node.values["code"].replace("VatDecoder", name + "Decoder").rpartition("\n};\n")
        self.functions.append(f"{struct}{end}{type_of(outputs[''].size)} {name}({', '.join(declared)}) {{\n{body}\n}}")
        self.lines += [f"{type_of(value.size)} {value.code} = 0.0;" for value in outputs.values()]
        self.lines.append(f"{name}_ = {name}({', '.join(value.code for value in [*inputs.values(), *more.values()])});")
        return outputs

    def transform(self, node: Node, vector: Value) -> Value:
        assert vector.size == 3
        matrix, shift = {
            ("TRANSFORMSOURCE_INSTANCE", "TRANSFORM_WORLD"): (self.scene["axes"], np.zeros(3)),
            ("TRANSFORMSOURCE_TANGENT", "TRANSFORM_WORLD"): (self.scene["basis"], np.zeros(3)),
            ("TRANSFORMPOSSOURCE_WORLD", "TRANSFORMPOSSOURCE_INSTANCE"): (
                np.linalg.inv(self.scene["axes"]), self.scene["location"]),
        }[node.values["transform_source_type"].name, node.values["transform_type"].name]
        rows = ", ".join(literal(row).code for row in matrix)
        return Value(f"mul({vector.code} - {literal(shift).code}, float3x3({rows}))", 3)

    def supplied(self, node: Node, output: str, stage: Stage) -> Value:
        """A value from outside the graph. A sampled image is one colour."""
        assert node.kind != ("PreSkinnedPosition" if stage.pixel else "TwoSidedSign"), "wrong shader stage"
        name = node.values.get("parameter_name")
        if node.kind == "TextureObjectParameter":
            self.textures.add(str(name))
            return Value(str(name), 0)
        if node.kind == "Time":  # View.PrevFrameGameTime or View.GameTime
            return literal(self.scene["PreviousTime" if stage.previous else "Time"])
        if node.kind == "TextureSampleParameter2D":
            uv = self.value(*node.wires["UVs"], stage)
            assert uv.size == 2
            self.lookups[f"{name} UVs"] = Value(f"float3({uv.code}, 0.0)", 3)
            value = literal(self.scene[str(name)])
        elif name:
            value = literal(self.parameters.get(name, node.values["default_value"]))
        elif node.kind == "Constant3Vector":
            value = literal(node.values["constant"])
        else:
            index = node.values.get("coordinate_index", node.values.get("data_index", ""))
            value = literal(self.scene[f"{node.kind}{index}"])
        mask = output.lower() or "rgb"
        return Value(f"{value.code}.{mask}", len(mask)) if value.size == 4 else value

    def value(self, node: Node, output: str, stage: Stage) -> Value:
        def wire(name: str, at: Optional[Stage] = None) -> Value:
            return self.value(*node.wires[name], at or stage)

        if node.kind == "Custom":
            if (node, stage) not in self.customs:
                self.customs[node, stage] = self.custom(node, stage)
            return self.customs[node, stage][output]
        if node.kind == "MaterialFunctionCall":
            inside = stage._replace(calls=(*stage.calls, node))
            return self.value(*node.function_pins("Output")[output].wires[""], inside)
        if node.kind == "FunctionInput":
            given = stage.calls[-1].wires.get(node.values["input_name"])
            assert given or node.values["use_preview_value_as_default"]
            return self.value(*given, stage._replace(calls=stage.calls[:-1])) if given else wire("Preview")
        if node.kind == "PreviousFrameSwitch":
            return wire("Previous Frame" if stage.previous else "Current Frame")
        if node.kind == "VertexInterpolator":
            assert stage.pixel
            return wire("VS", stage._replace(pixel=False))
        if node.kind in ("Transform", "TransformPosition"):
            return self.transform(node, wire(""))
        if node.kind in ("Add", "Multiply"):
            sign = "+" if node.kind == "Add" else "*"
            return Value(f"({wire('A').code} {sign} {wire('B').code})", max(wire("A").size, wire("B").size))
        if node.kind == "AppendVector":
            size = wire("A").size + wire("B").size
            return Value(f"float{size}({wire('A').code}, {wire('B').code})", size)
        return self.supplied(node, output, stage)

    def source(self, material: Object) -> tuple[str, list[str]]:
        results = {name: self.value(*wire, Stage(pixel=name != "MP_WORLD_POSITION_OFFSET"))
                   for name, wire in material.wires.items()}
        results["previous"] = self.value(*material.wires["MP_WORLD_POSITION_OFFSET"], Stage(previous=True))
        results.update(self.lookups)
        writes = [f"results[{row}] = float4((float3)({value.code}), 0);" for row, value in enumerate(results.values())]
        return "\n".join([*(f"Texture2D {name};" for name in sorted(self.textures)),
                          "RWStructuredBuffer<float4> results : register(u0);", *self.functions,
                          "[numthreads(1, 1, 1)] void main() {", *self.lines, *writes, "}"]), list(results)


@functools.cache
def opengl() -> Any:
    """Calls an OpenGL function by name, in a context that needs no display."""
    egl, pointer = ctypes.CDLL("libEGL.so.1"), ctypes.c_void_p
    egl.eglGetProcAddress.restype = egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = pointer
    surfaceless, opengl_api = 0x31DD, 0x30A2
    display = pointer(egl.eglGetPlatformDisplay(surfaceless, None, None))
    assert egl.eglInitialize(display, None, None) and egl.eglBindAPI(opengl_api), "Mesa's EGL did not start"
    assert egl.eglMakeCurrent(display, None, None, pointer(egl.eglCreateContext(display, None, None, None)))

    def call(name: str, *arguments: Any) -> Any:
        function: Any = ctypes.cast(egl.eglGetProcAddress(b"gl" + name.encode()), ctypes.CFUNCTYPE(ctypes.c_int))
        function.argtypes = None
        return function(*arguments)
    return call


def run_glsl(glsl: str, textures: dict[str, Any], rows: int) -> Any:
    gl = opengl()
    compute, texture_2d, unit_0, rgba, rgba32f, floats = 0x91B9, 0x0DE1, 0x84C0, 0x1908, 0x8814, 0x1406
    min_filter, mag_filter, nearest, storage, dynamic_read = 0x2801, 0x2800, 0x2600, 0x90D2, 0x88E9
    program = gl("CreateShaderProgramv", compute, 1, ctypes.byref(ctypes.c_char_p(glsl.encode())))
    gl("UseProgram", program)
    for unit, (name, texels) in enumerate(textures.items()):
        gl("ActiveTexture", unit_0 + unit)
        gl("BindTexture", texture_2d, unit + 1)
        gl("TexParameteri", texture_2d, min_filter, nearest)
        gl("TexParameteri", texture_2d, mag_filter, nearest)
        gl("TexImage2D", texture_2d, 0, rgba32f, texels.shape[1], texels.shape[0], 0, rgba, floats,
           texels.astype(np.float32).tobytes())
        gl("Uniform1i", gl("GetUniformLocation", program,
                           f"SPIRV_Cross_Combined{name}SPIRV_Cross_DummySampler".encode()), unit)
    results = np.zeros((rows, 4), np.float32)
    gl("BindBufferBase", storage, 0, 1)
    gl("BufferData", storage, ctypes.c_ssize_t(results.nbytes), None, dynamic_read)
    gl("DispatchCompute", 1, 1, 1)
    gl("MemoryBarrier", -1)
    gl("GetBufferSubData", storage, ctypes.c_ssize_t(0), ctypes.c_ssize_t(results.nbytes),
       ctypes.c_void_p(results.ctypes.data))
    assert gl("GetError") == 0, glsl
    return results[:, :3]


def run_hlsl(folder: Path, hlsl: str, textures: dict[str, Any], rows: int) -> Any:
    """The first three floats of each of the `results` that a compute shader writes."""
    (folder / "compute.hlsl").write_text(hlsl)
    for command in ("glslangValidator -D -V -S comp -e main --auto-map-bindings -I. compute.hlsl -o compute.spv",
                    "spirv-cross --version 430 compute.spv"):
        done = subprocess.run(command.split(), cwd=folder, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stdout + done.stderr
    return run_glsl(done.stdout, textures, rows)


def shade(folder: Path, material: Object, parameters: dict[str, Any], scene: dict[str, Any],
          textures: dict[str, Any]) -> dict[str, Any]:
    """Each of the material's results as three floats, the offset in the `previous` frame, and each map's UVs."""
    hlsl, names = Shader(parameters, scene).source(material)
    return dict(zip(names, run_hlsl(folder, hlsl, textures, len(names))))
