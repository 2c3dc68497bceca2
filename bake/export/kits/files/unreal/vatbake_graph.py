"""Material graphs as Python expressions: each call adds a node and returns its output."""
# Written by vatbake. MIT licence.
from collections.abc import Sequence
from typing import Any, NamedTuple, Optional

import unreal  # type: ignore

EDIT = unreal.MaterialEditingLibrary
EDIT_OBJECT = "/Script/MaterialEditor.Default__MaterialEditingLibrary"
NAMES_OFFSET = hasattr(unreal.MaterialProperty, "MP_WORLD_POSITION_OFFSET")
ROWS = 8  # nodes in a column of the editor


class KitError(Exception):
    """Something that the user can put right."""


class Pin(NamedTuple):
    node: Any
    name: str = ""  # the first output, which for a colour is RGB

    def output(self, name: str) -> "Pin":
        return Pin(self.node, name)


def assign(target: Any, **properties: Any) -> Any:
    for name, value in properties.items():
        target.set_editor_property(name, value)
    return target


def float_type(size: int) -> Any:
    return getattr(unreal.CustomMaterialOutputType, f"CMOT_FLOAT{size}")


class Graph:
    """Adds to a material or a material function."""

    def __init__(self, owner: Any, group: str) -> None:
        self.owner = owner
        self.group = group
        self.count = 0

    def node(self, kind: Any, inputs: Optional[dict[str, Pin]] = None, **properties: Any) -> Pin:
        in_function = isinstance(self.owner, unreal.MaterialFunction)
        create = EDIT.create_material_expression_in_function if in_function else EDIT.create_material_expression
        column, row = divmod(self.count, ROWS)
        self.count += 1
        pin = Pin(assign(create(self.owner, kind, column * 400 - 2400, row * 280), **properties))
        return self.connect(pin, inputs or {})

    def connect(self, target: Pin, inputs: dict[str, Pin]) -> Pin:
        """An input named "" is the first."""
        for name, source in inputs.items():
            if not EDIT.connect_material_expressions(source.node, source.name, target.node, name):
                raise KitError(f"{self.owner.get_name()}: this Unreal would not connect {source.node.get_name()} "
                               f"'{source.name}' to {target.node.get_name()} '{name}'.")
        return target

    def custom(self, title: str, code: str, size: int, inputs: dict[str, Pin], **more_outputs: int) -> Pin:
        pin = self.node(unreal.MaterialExpressionCustom, description=title, code=code, output_type=float_type(size))
        assign(pin.node, inputs=[assign(unreal.CustomInput(), input_name=name) for name in inputs],
               additional_outputs=[assign(unreal.CustomOutput(), output_name=name, output_type=float_type(floats))
                                   for name, floats in more_outputs.items()])
        return self.connect(pin, inputs)

    def constant(self, x: float, y: float, z: float) -> Pin:
        return self.node(unreal.MaterialExpressionConstant3Vector, constant=unreal.LinearColor(x, y, z, 1.0))

    def parameter(self, kind: Any, name: str, **properties: Any) -> Pin:
        return self.node(kind, parameter_name=name, group=self.group, **properties)

    def scalar(self, name: str, default: float) -> Pin:
        return self.parameter(unreal.MaterialExpressionScalarParameter, name, default_value=default)

    def vector(self, name: str, default: Sequence[float]) -> Pin:
        return self.parameter(unreal.MaterialExpressionVectorParameter, name,
                              default_value=unreal.LinearColor(*default))

    def vector4(self, name: str, default: Sequence[float]) -> Pin:
        # Older versions of the parameter node have no RGBA output.
        rgb = self.vector(name, default)
        return self.node(unreal.MaterialExpressionAppendVector, {"A": rgb, "B": rgb.output("A")})

    def multiply(self, a: Pin, b: Pin) -> Pin:
        return self.node(unreal.MaterialExpressionMultiply, {"A": a, "B": b})

    def call(self, function: Any, **inputs: Pin) -> Pin:
        pin = self.node(unreal.MaterialExpressionMaterialFunctionCall)
        if not pin.node.set_material_function(function):
            raise KitError(f"{self.owner.get_name()}: this Unreal would not call {function.get_name()}.")
        return self.connect(pin, inputs)

    def input(self, name: str, kind: Any, default: Pin, description: str) -> Pin:
        return self.node(unreal.MaterialExpressionFunctionInput, {"": default}, input_name=name, input_type=kind,
                         description=description, use_preview_value_as_default=True, sort_priority=self.count)

    def outputs(self, **sources: Pin) -> None:
        for name, source in sources.items():
            self.node(unreal.MaterialExpressionFunctionOutput, {"": source}, output_name=name,
                      sort_priority=self.count)

    def result(self, attribute: Any, source: Pin) -> None:
        if not EDIT.connect_material_property(source.node, source.name, attribute):
            raise KitError(f"{self.owner.get_name()}: this Unreal would not connect {attribute}.")

    def offset(self, source: Pin) -> None:
        """Connects World Position Offset, from a named output."""
        if NAMES_OFFSET:
            self.result(unreal.MaterialProperty.MP_WORLD_POSITION_OFFSET, source)
            return
        # Older versions hide that name from Python. The console's KE calls the same function, and knows every name.
        unreal.SystemLibrary.execute_console_command(
            None, f"KE {EDIT_OBJECT} ConnectMaterialProperty {source.node.get_path_name()} {source.name} "
                  "MP_WorldPositionOffset")


def can_connect_offset() -> bool:
    """Tried on a material that is no asset. The console gives no answer, but a layout moves only connected nodes."""
    if NAMES_OFFSET:
        return True
    graph = Graph(unreal.Material(), "")
    probe = graph.node(unreal.MaterialExpressionVertexColor).output("R")
    before = probe.node.get_editor_property("material_expression_editor_x")
    graph.offset(probe)
    EDIT.layout_material_expressions(graph.owner)
    return bool(probe.node.get_editor_property("material_expression_editor_x") != before)
