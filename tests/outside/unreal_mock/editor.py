"""A strict `unreal` module: an unknown name, a wrong type or a missing pin is an error."""
import enum
import re
from collections import namedtuple
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from .meshes import Corners, MeshEditor
from .names import CLASSES, ENUMS, NODES, SINCE

Vector = namedtuple("Vector", "x y z")
Rotator = namedtuple("Rotator", "roll pitch yaw")
LinearColor = namedtuple("LinearColor", "r g b a")
INTERCHANGE = "Interchange.FeatureFlags.Import.FBX"
API: dict[str, Any] = {"Vector": Vector, "Rotator": Rotator, "LinearColor": LinearColor}


class Object:
    types: dict[str, str] = {}
    kind = ""

    def __init__(self, outer: Any = None) -> None:
        self.outer = outer
        self.path = self.kind
        self.values: dict[str, Any] = {}
        self.tags: dict[str, str] = {}
        self.saved = False
        self.nodes: list[Node] = []
        self.wires: dict[str, tuple[Node, str]] = {}  # by input pin or material property
        self.parameters: dict[str, Any] = {}

    def get_name(self) -> str:
        return self.path.rsplit("/", 1)[-1]

    def set_editor_property(self, name: str, value: Any) -> None:
        wanted = self.types[name]
        assert isinstance(value, PLAIN.get(wanted) or API[wanted]), f"{self.kind}.{name} is a {wanted}, not {value!r}"
        self.values[name], self.saved = value, False

    def get_editor_property(self, name: str) -> Any:
        wanted = self.types[name]
        if wanted == "FbxStaticMeshImportData":
            return self.values.setdefault(name, API[wanted]())
        if wanted in ("MeshNaniteSettings", "MaterialInstanceBasePropertyOverrides"):
            copy = API[wanted]()  # so that a struct counts only once it is written back
            copy.values = dict(self.values[name].values) if name in self.values else {}
            return copy
        return self.values.get(name)


PLAIN: dict[str, Any] = {"bool": bool, "str": str, "int": int, "float": float, "list": list,
                         "Object": (Object, type(None))}


class Node(Object):
    by_path: dict[str, "Node"] = {}

    def get_path_name(self) -> str:
        path = f"{self.outer.path}.{self.outer.get_name()}:MaterialExpression{self.kind}_{id(self)}"
        self.by_path[path] = self
        return path

    def set_material_function(self, function: Object) -> bool:
        self.set_editor_property("material_function", function)
        return True

    def function_pins(self, kind: str) -> dict[str, "Node"]:
        return {node.values[kind.lower() + "_name"]: node for node in self.values["material_function"].nodes
                if node.kind == "Function" + kind}

    def input_pins(self) -> list[str]:
        if self.kind == "MaterialFunctionCall":
            return list(self.function_pins("Input"))
        return NODES[self.kind][1] + [pin.values["input_name"] for pin in self.values.get("inputs", [])]

    def output_pins(self) -> list[str]:
        if self.kind == "MaterialFunctionCall":
            return ["", *self.function_pins("Output")]
        more = [pin.values["output_name"] for pin in self.values.get("additional_outputs", [])]
        return ["", *NODES[self.kind][2].split(), *more]


class Mesh(Object):
    def __init__(self) -> None:
        super().__init__()
        self.box: Any = None
        self.slots: list[str] = []
        self.materials: dict[str, Object] = {}
        self.sockets: list[Object] = []
        self.options: Any = None  # None if Interchange took the import
        self.build: dict[str, Any] = {}
        self.corners: Any = None  # only of a real file
        self.lods: list[Any] = []  # from LOD 1 on
        self.screen_sizes: list[float] = []  # none while Unreal computes them

    def get_bounding_box(self) -> Any:
        below, above = (self.values.get(side + "_bounds_extension", (0, 0, 0)) for side in ("negative", "positive"))
        return SimpleNamespace(min=Vector(*(a - b for a, b in zip(self.box[0], below))),
                               max=Vector(*(a + b for a, b in zip(self.box[1], above))))

    def get_material_index(self, name: str) -> int:
        return self.slots.index(name) if name in self.slots else -1

    def set_material(self, index: int, material: Object) -> None:
        self.materials[self.slots[index]], self.saved = material, False

    def find_socket(self, name: str) -> Any:
        return next((socket for socket in self.sockets if socket.values["socket_name"] == name), None)

    def add_socket(self, socket: Object) -> None:
        assert socket.outer is self
        self.sockets.append(socket)

    def remove_socket(self, socket: Object) -> None:
        self.sockets.remove(socket)


def declare(name: str, kind: str, base: type, properties: str) -> None:
    types = {word.partition(":")[0]: word.partition(":")[2] or "bool" for word in properties.split()}
    API[name] = type(name, (base,), {"kind": kind, "types": types})


def declare_all() -> None:
    make_enum: Any = enum.Enum
    API.update({name: make_enum(name, members) for name, members in ENUMS.items()})
    for name, properties in CLASSES.items():
        declare(name, name, Mesh if name == "StaticMesh" else Object, properties)
    for name, (properties, _, _) in NODES.items():
        declare("MaterialExpression" + name, name, Node, properties + " material_expression_editor_x:int")


declare_all()


def parameters_of(graph: Object) -> dict[str, Node]:
    found = {}
    for node in graph.nodes:
        if "parameter_name" in node.values:
            found[node.values["parameter_name"]] = node
        elif node.kind == "MaterialFunctionCall":
            found.update(parameters_of(node.values["material_function"]))
    return found


def check_sampler(node: Node, texture: Object) -> None:
    normal = texture.values["compression_settings"].name == "TC_NORMALMAP"
    sampler = "NORMAL" if normal else "COLOR" if texture.values["srgb"] else "LINEAR_COLOR"
    assert node.values["sampler_type"].name == "SAMPLERTYPE_" + sampler, f"{texture.path} needs a {sampler} sampler"


def add_node(owner: Object, kind: Any, x: int, owner_kind: str) -> Any:
    assert owner.kind == owner_kind
    owner.nodes.append(kind(owner))
    owner.nodes[-1].set_editor_property("material_expression_editor_x", x)
    return owner.nodes[-1]


def connect(source: Node, output: str, target: Node, name: str) -> bool:
    pins = target.input_pins()
    if source.outer is not target.outer or output not in source.output_pins() or name not in ["", *pins]:
        return False
    target.wires[name or pins[0]] = (source, output)
    return True


def connect_property(source: Node, output: str, attribute: Any) -> bool:
    if output not in source.output_pins():
        return False
    source.outer.wires[attribute.name] = (source, output)
    return True


def lay_out(target: Object, column: int = 1) -> None:
    """LayoutMaterialExpressions, which reaches only what leads to a result."""
    for node, _ in target.wires.values():
        node.set_editor_property("material_expression_editor_x", -260 * column)
        lay_out(node, column + 1)


def call_by_name(target: str, function: str, node: str, output: str, attribute: str) -> None:
    """The console's KE. It parses each argument from text, so hidden names work, and it drops the result."""
    assert (target, function) == ("/Script/MaterialEditor.Default__MaterialEditingLibrary", "ConnectMaterialProperty")
    name = re.sub("(?<=[a-z])(?=[A-Z])", "_", attribute).upper()
    connect_property(Node.by_path[node], output, API["MaterialProperty"][name])


def check_graph(graph: Object) -> None:
    for node in parameters_of(graph).values():
        if "texture" in node.values:
            check_sampler(node, node.values["texture"])


def setter(kind: type) -> Any:
    def set_parameter(instance: Object, name: str, value: Any) -> bool:
        node = parameters_of(instance.values["parent"])[name]
        assert isinstance(value, kind) and isinstance(node.values.get("default_value", value), kind)
        if isinstance(value, Object):
            check_sampler(node, value)
        instance.parameters[name], instance.saved = value, False
        return False  # as the engine does
    return set_parameter


API["MaterialEditingLibrary"] = SimpleNamespace(
    create_material_expression=lambda owner, kind, x, y: add_node(owner, kind, x, "Material"),
    create_material_expression_in_function=lambda owner, kind, x, y: add_node(owner, kind, x, "MaterialFunction"),
    connect_material_expressions=connect, connect_material_property=connect_property,
    recompile_material=check_graph, update_material_function=check_graph, layout_material_expressions=lay_out,
    update_material_instance=lambda instance: None,
    set_material_instance_parent=lambda instance, parent: instance.set_editor_property("parent", parent),
    set_material_instance_scalar_parameter_value=setter(float),
    set_material_instance_vector_parameter_value=setter(LinearColor),
    set_material_instance_texture_parameter_value=setter(API["Texture2D"]))


class Editor:
    """A project. It reads no files: a mesh has the given box and slots, unless `files` has its corners."""

    def __init__(self, box: Any, slots: list[str]) -> None:
        self.box, self.slots = box, slots
        self.version = (5, 5)
        self.has_ke = True
        self.files: dict[str, Corners] = {}
        self.assets: dict[str, Any] = {}
        self.warnings: list[str] = []
        self.console = {INTERCHANGE: True}
        self.refused: set[str] = set()  # files that fail to import

    def create(self, name: str, folder: str, kind: Any, factory: Object) -> Any:
        path = f"{folder}/{name}"
        assert path not in self.assets and factory.kind.startswith(kind.kind + "Factory")
        return self.find_or_add(path, kind)

    def find_or_add(self, path: str, kind: Any) -> Any:
        asset = self.assets.setdefault(path, kind())
        asset.path, asset.saved = path, False
        return asset

    def import_tasks(self, tasks: list[Object]) -> None:
        for task in (task.values for task in tasks):
            file, path = Path(task["filename"]), f"{task['destination_path']}/{task['destination_name']}"
            again = path in self.assets
            assert task["automated"] and file.is_file() and (task["replace_existing"] or not again)
            if file.name in self.refused:
                continue
            is_mesh = file.suffix == ".fbx"
            assert task["factory"].kind == ("FbxFactory" if is_mesh else "TextureFactory")
            asset = self.find_or_add(path, API["StaticMesh" if is_mesh else "Texture2D"])
            if is_mesh:
                asset.corners = corners = self.files.get(file.name)
                asset.box, asset.slots = (corners.box(), corners.slots()) if corners else (self.box, self.slots)
                asset.options = None if again and self.console[INTERCHANGE] else task["options"]
            task["imported_object_paths"] = [path]

    def command(self, world: None, line: str) -> None:
        name, *words = line.split()
        if name != "KE":
            assert name in self.console
            self.console[name] = words == ["1"]
        elif self.has_ke:
            call_by_name(*words)

    def exposed(self, names: Any) -> Any:
        """Without what Python cannot see in this version."""
        return SimpleNamespace(**{name: getattr(names, name) for name in dir(names)
                                  if name[0] != "_" and SINCE.get(name, (5, 0)) <= self.version})

    def module(self) -> Any:
        def save(asset: Object, only_if_is_dirty: bool) -> bool:
            asset.saved = True
            return True

        tools = SimpleNamespace(create_asset=self.create, import_asset_tasks=self.import_tasks)
        return SimpleNamespace(
            **{**API, "MaterialProperty": self.exposed(API["MaterialProperty"])},
            log=lambda text: None, log_warning=self.warnings.append,
            StaticMeshEditorSubsystem=self.exposed(MeshEditor(API["MeshBuildSettings"])),
            get_editor_subsystem=lambda subsystem: subsystem,
            AssetToolsHelpers=SimpleNamespace(get_asset_tools=lambda: tools),
            SystemLibrary=SimpleNamespace(get_console_variable_bool_value=self.console.__getitem__,
                                          execute_console_command=self.command,
                                          get_engine_version=lambda: "%d.%d.1-123+++UE5+Release" % self.version),
            EditorAssetLibrary=SimpleNamespace(
                does_asset_exist=self.assets.__contains__, load_asset=self.assets.__getitem__, save_loaded_asset=save,
                get_metadata_tag=lambda asset, tag: asset.tags.get(tag, ""),
                set_metadata_tag=lambda asset, tag, value: asset.tags.update({tag: value})))
