"""Imports textures and meshes with the settings that a bake needs."""
# Written by vatbake. MIT licence.
import json
import struct
import tempfile
import zlib
from pathlib import Path
from typing import Any

import unreal  # type: ignore

from vatbake_graph import KitError, assign

ASSETS = unreal.EditorAssetLibrary
INTERCHANGE = "Interchange.FeatureFlags.Import.FBX"
ORIGIN_SOCKET = "ModelOrigin"
CLIP_SOCKET = "VatClip"
HOOKS_SOCKET = "VatHooks"
RUBBLE_SOCKET = "VatRubble"
LODS_TAG = "VatBakeLods"  # how many of a mesh's LODs came from its bake
# Uncompressed RGBA, with 32, 16 and 8 bits a channel.
DATA_FORMATS = {"float": "TC_HDR_F32", "half": "TC_HDR", "byte": "TC_VECTOR_DISPLACEMENTMAP"}
BOUNDS_SLACK = 1.0  # cm by which the mesh at rest may pass the bake's bounds


def existing(path: str) -> Any:
    return ASSETS.load_asset(path) if ASSETS.does_asset_exist(path) else None


def create(path: str, kind: Any, factory: Any) -> Any:
    folder, name = path.rsplit("/", 1)
    asset = unreal.AssetToolsHelpers.get_asset_tools().create_asset(name, folder, kind, factory)
    if asset is None:
        raise KitError(f"{path} could not be created. See the Output Log.")
    return asset


def save(asset: Any) -> Any:
    if not ASSETS.save_loaded_asset(asset, False):
        raise KitError(f"{asset.get_name()} could not be saved. Check it out, or make its file writable.")
    return asset


def import_file(file: Path, path: str, kind: Any, factory: Any, options: Any = None) -> Any:
    # Naming a factory keeps a new import from Interchange, which would not read the options.
    folder, name = path.rsplit("/", 1)
    task = assign(unreal.AssetImportTask(), filename=str(file), destination_path=folder, destination_name=name,
                  factory=factory, options=options, automated=True, replace_existing=True,
                  replace_existing_settings=True, save=False)
    unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks([task])
    asset = existing(path) if task.get_editor_property("imported_object_paths") else None
    if not isinstance(asset, kind):
        raise KitError(f"{file} did not import as a {kind.__name__}. See the Output Log.")
    return asset


def texture_settings(role: str) -> dict[str, Any]:
    """`role` is a kind of image, or the precision of a data texture."""
    formats = unreal.TextureCompressionSettings
    if role in DATA_FORMATS:
        # Unreal may have taken a bluish PNG for a normal map, and flipped it.
        return {"compression_settings": getattr(formats, DATA_FORMATS[role]), "srgb": False,
                "flip_green_channel": False,
                "mip_gen_settings": unreal.TextureMipGenSettings.TMGS_NO_MIPMAPS,
                "filter": unreal.TextureFilter.TF_NEAREST, "never_stream": True}
    # Unreal's normal maps have green down.
    return {"compression_settings": formats.TC_NORMALMAP if role == "Normal" else formats.TC_DEFAULT,
            "srgb": role == "Color", "flip_green_channel": role == "Normal"}


def import_texture(file: Path, path: str, role: str) -> Any:
    texture = import_file(file, path, unreal.Texture2D, unreal.TextureFactory())
    return save(assign(texture, virtual_texture_streaming=False, **texture_settings(role)))


def plain_png(rgb: tuple[int, int, int]) -> bytes:
    side = 4  # one block of a compressed format
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0),
              b"IDAT" + zlib.compress((b"\0" + bytes(rgb) * side) * side), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)


def blank_texture(path: str, role: str, rgb: tuple[int, int, int]) -> Any:
    """A parameter needs a default of its own sampler type, and the engine's textures vary by version."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "blank.png"
        file.write_bytes(plain_png(rgb))
        return existing(path) or import_texture(file, path, role)


def fbx_options() -> Any:
    options = assign(unreal.FbxImportUI(), automated_import_should_detect_type=False, import_mesh=True,
                     import_as_skeletal=False, mesh_type_to_import=unreal.FBXImportType.FBXIT_STATIC_MESH,
                     import_animations=False, import_materials=False, import_textures=False)
    # Unreal remembers the user's last choices, so even the defaults are spelt out.
    assign(options.get_editor_property("static_mesh_import_data"),
           import_translation=unreal.Vector(0, 0, 0), import_rotation=unreal.Rotator(0, 0, 0),
           import_uniform_scale=1.0, convert_scene=True, convert_scene_unit=True, force_front_x_axis=False,
           transform_vertex_to_absolute=True, combine_meshes=True, remove_degenerates=False,
           one_convex_hull_per_ucx=True,
           auto_generate_collision=False, build_nanite=False, generate_lightmap_u_vs=False,
           normal_import_method=unreal.FBXNormalImportMethod.FBXNIM_IMPORT_NORMALS,
           normal_generation_method=unreal.FBXNormalGenerationMethod.MIKK_T_SPACE,
           vertex_color_import_option=unreal.VertexColorImportOption.REPLACE)
    return options


def import_fbx(file: Path, path: str) -> Any:
    # From 5.5, Interchange takes a re-import even when a factory is named.
    system = unreal.SystemLibrary
    was_on = system.get_console_variable_bool_value(INTERCHANGE)
    if was_on:
        system.execute_console_command(None, f"{INTERCHANGE} 0")
    try:
        return import_file(file, path, unreal.StaticMesh, unreal.FbxFactory(), fbx_options())
    finally:
        if was_on:
            system.execute_console_command(None, f"{INTERCHANGE} 1")


def extend_bounds(mesh: Any, bounds: dict[str, list[float]]) -> None:
    # The box includes the extensions of an earlier bake.
    assign(mesh, negative_bounds_extension=unreal.Vector(0, 0, 0), positive_bounds_extension=unreal.Vector(0, 0, 0))
    box = mesh.get_bounding_box()
    below = [rest - reach for rest, reach in zip((box.min.x, box.min.y, box.min.z), bounds["min"])]
    above = [reach - rest for rest, reach in zip((box.max.x, box.max.y, box.max.z), bounds["max"])]
    if min(below + above) < -BOUNDS_SLACK:
        unreal.log_warning(f"vatbake: {mesh.get_name()} at rest lies outside its animation's bounds. That is fine if "
                           "no clip shows the rest pose. If it plays wrongly, delete it and run this again.")
    assign(mesh, negative_bounds_extension=unreal.Vector(*(max(gap, 0.0) for gap in below)),
           positive_bounds_extension=unreal.Vector(*(max(gap, 0.0) for gap in above)))


def socket_of(mesh: Any, name: str) -> Any:
    socket = mesh.find_socket(name)
    if socket is None:
        socket = assign(unreal.StaticMeshSocket(mesh), socket_name=name)
        mesh.add_socket(socket)
    return socket


def mark_origin(mesh: Any, origin: list[float]) -> None:
    """The player component lines this socket up with the intact mesh."""
    assign(socket_of(mesh, ORIGIN_SOCKET), relative_location=unreal.Vector(*(-value for value in origin)))


def list_clips(mesh: Any, clips: list[dict[str, Any]]) -> None:
    """As sockets, which reach a packaged game and need no class from the plugin."""
    for index, entry in enumerate(clips):
        first, frames, fps, loops = entry["clip"]
        assign(socket_of(mesh, f"{CLIP_SOCKET}{index}"), tag=entry["name"],
               relative_location=unreal.Vector(first, frames, fps),
               relative_rotation=unreal.Rotator(roll=loops, pitch=0, yaw=0))
    index = len(clips)
    while (stale := mesh.find_socket(f"{CLIP_SOCKET}{index}")) is not None:
        mesh.remove_socket(stale)
        index += 1


def store_hooks(mesh: Any, events: list[dict[str, Any]], sockets: list[dict[str, Any]],
                clips: list[dict[str, Any]]) -> None:
    """As a socket's tag, in the JSON form of the plugin's FVatBakeHooks."""
    socket = socket_of(mesh, HOOKS_SOCKET)
    travels = [{"first": clip["clip"][0], "speed": clip["speed"], "path": clip["path"]}
               for clip in clips if "path" in clip]
    if not events and not sockets and not travels:
        mesh.remove_socket(socket)
        return
    structs = {"position": "xyz", "velocity": "xyz", "color": "rgba"}
    events = [{**event, "kind": event["kind"].title(),
               **{key: dict(zip(fields, [*event[key], 1])) for key, fields in structs.items() if key in event}}
              for event in events]
    assign(socket, tag=json.dumps({"events": events, "sockets": sockets, "travels": travels}, separators=(",", ":")))


def import_moving_mesh(file: Path, path: str) -> Any:
    mesh = import_fbx(file, path)
    editor = unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem)
    # A distance field would go on shading the place where the building stood.
    editor.set_lod_build_settings(mesh, 0, assign(
        editor.get_lod_build_settings(mesh, 0), use_full_precision_u_vs=True, generate_lightmap_u_vs=False,
        recompute_normals=False, distance_field_resolution_scale=0.0))
    return assign(mesh, nanite_settings=assign(mesh.get_editor_property("nanite_settings"), enabled=False))


def import_mesh(file: Path, path: str, bake: dict[str, Any]) -> Any:
    mesh = import_moving_mesh(file, path)
    extend_bounds(mesh, bake["bounds"])
    mark_origin(mesh, bake["origin"])
    list_clips(mesh, bake["clips"])
    store_hooks(mesh, bake.get("events", []), bake.get("sockets", []), bake["clips"])
    return mesh


def set_lods(mesh: Any, lods: list[Any], screen_sizes: list[float]) -> None:
    """Copies each of `lods` in with its build settings. Slots are matched by their materials, so fill those first."""
    if not lods and not int(ASSETS.get_metadata_tag(mesh, LODS_TAG) or 0):
        return  # any that it has are the user's
    editor = unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem)
    editor.remove_lods(mesh)
    ASSETS.set_metadata_tag(mesh, LODS_TAG, str(len(lods)))
    for index, lod in enumerate(lods, 1):
        if editor.set_lod_from_static_mesh(mesh, index, lod, 0, True) != index:
            raise KitError(f"{lod.get_name()} could not be made a LOD of {mesh.get_name()}. See the Output Log.")
    if not lods:
        return
    if not hasattr(editor, "set_lod_screen_sizes"):
        unreal.log_warning(f"vatbake: This Unreal does not let Python set screen sizes. In {mesh.get_name()}, turn off "
                           f"Auto Compute LOD Distances, and from LOD 1 on enter {screen_sizes}.")
    # The sizes must fall from LOD 0 on, and the first can be above 1.
    elif not editor.set_lod_screen_sizes(mesh, [max(1.0, 2.0 * screen_sizes[0]), *screen_sizes]):
        raise KitError(f"The screen sizes of {mesh.get_name()} could not be set. See the Output Log.")


def import_rubble(file: Path, path: str, bake_mesh: Any) -> Any:
    """Unreal makes collision of its UCX_ hulls. The player finds it by a socket of the bake's mesh."""
    mesh = import_fbx(file, path)
    editor = unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem)
    editor.set_lod_build_settings(mesh, 0, assign(
        editor.get_lod_build_settings(mesh, 0), use_full_precision_u_vs=True, recompute_normals=False))
    assign(socket_of(bake_mesh, RUBBLE_SOCKET), tag=f"{path}.{mesh.get_name()}")
    return mesh


def forget_rubble(bake_mesh: Any) -> None:
    if (stale := bake_mesh.find_socket(RUBBLE_SOCKET)) is not None:
        bake_mesh.remove_socket(stale)
