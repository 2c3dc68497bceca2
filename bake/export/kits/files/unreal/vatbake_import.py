"""Imports every bake in the folders beside this file. Run it from Tools > Execute Python Script."""
# Written by vatbake. MIT licence.
import hashlib
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import unreal  # type: ignore

HERE = Path(__file__).resolve().parent
# The editor keeps modules between runs, and a rebake may have replaced these.
for module in ("vatbake_graph", "vatbake_assets", "vatbake_materials"):
    sys.modules.pop(module, None)
if str(HERE) not in sys.path:
    sys.path.insert(0, str(HERE))

import vatbake_assets as assets  # noqa: E402
import vatbake_materials as materials  # noqa: E402
from vatbake_graph import EDIT, KitError, assign  # noqa: E402

ROOT = "/Game/VatBake"
VERSION_TAG = "VatBakeVersion"
BLANKS = {"Color": (255, 255, 255), "Linear": (255, 255, 255), "Normal": (128, 128, 255)}
DATA = {"position": "VatPositions", "rotation": "VatRotations", "pieces": "VatPieces", "scale": "VatScales"}
MAPS = {"base_color_map": ("BaseColorMap", "Color"), "emissive_map": ("EmissiveMap", "Color"),
        "metallic_roughness_map": ("MetallicRoughnessMap", "Linear"), "normal_map": ("NormalMap", "Normal")}
BLENDS = {"OPAQUE": "BLEND_OPAQUE", "MASK": "BLEND_MASKED", "BLEND": "BLEND_TRANSLUCENT"}


def shared_graph(name: str, kind: Any, factory: Any, build: Callable[[Any], None]) -> Any:
    """Built once: building a function again would cut the wires of the materials that call it."""
    source = materials.decoder() + Path(materials.__file__).read_text(encoding="utf-8")
    version = hashlib.sha256(source.encode()).hexdigest()[:16]
    path = f"{ROOT}/{name}"
    asset = assets.existing(path)
    if asset is None:
        asset = assets.create(path, kind, factory)
        build(asset)
        assets.ASSETS.set_metadata_tag(asset, VERSION_TAG, version)
        return assets.save(asset)
    found = assets.ASSETS.get_metadata_tag(asset, VERSION_TAG)
    if not found:
        raise KitError(f"{path} is unfinished, or is not vatbake's. Delete it and run this again.")
    if found != version:
        unreal.log_warning(f"vatbake: {path} is from another version. To update it, delete it and run this again.")
    return asset


def shared_material(blanks: dict[str, Any]) -> Any:
    piece = shared_graph("MF_VatBakePiece", unreal.MaterialFunction, unreal.MaterialFunctionFactoryNew(),
                         lambda asset: materials.build_piece_function(asset, blanks["Linear"]))
    play = shared_graph("MF_VatBake", unreal.MaterialFunction, unreal.MaterialFunctionFactoryNew(),
                        lambda asset: materials.build_play_function(asset, piece, blanks["Linear"]))
    return shared_graph("M_VatBake", unreal.Material, unreal.MaterialFactoryNew(),
                        lambda asset: materials.build_material(asset, play, blanks))


def read_bake(file: Path) -> dict[str, Any]:
    bake: dict[str, Any] = json.loads(file.read_text(encoding="utf-8"))
    if bake["mode"] not in ("rigid", "vertex", "bone"):
        raise KitError(f"This kit does not play mode \"{bake['mode']}\". Copy the whole vatbake folder again.")
    names = [surface["name"].lower() for surface in bake["materials"]]
    if len(set(names)) < len(names):
        raise KitError("Two materials' names differ only in case, which Unreal ignores. Rename one and bake again.")
    images = [surface[key] for surface in bake["materials"] for key in MAPS]
    for name in [*bake["files"].values(), *bake["more_meshes"], *images]:
        if name and not (file.parent / name).is_file():
            raise KitError(f"{name} is missing. Copy the bake's whole folder.")
    return bake


def import_images(bake: dict[str, Any], source: Path, folder: str) -> dict[tuple[str, str], Any]:
    """An image in two roles needs two assets, because sRGB and compression belong to the asset."""
    wanted = {(surface[key], role) for surface in bake["materials"] for key, (_, role) in MAPS.items() if surface[key]}
    return {(name, role): assets.import_texture(source / name, f"{folder}/T_{Path(name).stem}_{role}", role)
            for name, role in sorted(wanted)}


def fill_instance(instance: Any, bake: dict[str, Any], surface: dict[str, Any], textures: dict[str, Any]) -> None:
    # These setters return False even when they work.
    for name, texture in textures.items():
        EDIT.set_material_instance_texture_parameter_value(instance, name, texture)
    for name, vector in {"VatGrid": bake["grid"], "VatKind": [*bake["kind"], 0, 0],
                         "VatClip": bake["clip"], "VatNextClip": bake["clip"], "BaseColor": surface["base_color"],
                         "Emissive": [*surface["emissive"], 1.0],
                         "UVScaleOffset": [*surface["uv_scale"], *surface["uv_offset"]]}.items():
        EDIT.set_material_instance_vector_parameter_value(instance, name, unreal.LinearColor(*vector))
    for name, scalar in {"Metallic": surface["metallic"], "Roughness": surface["roughness"],
                         "UseVertexColor": bake["vertex_colors"]}.items():
        EDIT.set_material_instance_scalar_parameter_value(instance, name, float(scalar))
    assign(instance, base_property_overrides=assign(
        instance.get_editor_property("base_property_overrides"),
        override_two_sided=surface["double_sided"], two_sided=surface["double_sided"],
        override_blend_mode=surface["alpha_mode"] != "OPAQUE",
        blend_mode=getattr(unreal.BlendMode, BLENDS[surface["alpha_mode"]])))
    EDIT.update_material_instance(instance)


def instance_at(path: str, material: Any) -> Any:
    instance = assets.existing(path) or assets.create(path, unreal.MaterialInstanceConstant,
                                                      unreal.MaterialInstanceConstantFactoryNew())
    # A parent that the user chose survives a rebake.
    if instance.get_editor_property("parent") is None:
        EDIT.set_material_instance_parent(instance, material)
    return instance


def fill_slots(meshes: list[Any], slot: str, instance: Any) -> None:
    users = [mesh for mesh in meshes if mesh.get_material_index(slot) >= 0]
    if not users:
        unreal.log_warning(f"vatbake: {meshes[0].get_name()} has no slot \"{slot}\" for {instance.get_name()}.")
    for mesh in users:
        mesh.set_material(mesh.get_material_index(slot), instance)


def import_bake(file: Path, material: Any, blanks: dict[str, Any]) -> None:
    bake = read_bake(file)
    name, source = bake["name"], file.parent
    folder = f"{ROOT}/{name}"
    meshes = [assets.import_mesh(source / fbx, f"{folder}/SM_{Path(fbx).stem}", bake)
              for fbx in [bake["files"]["mesh"], *bake["more_meshes"]]]
    assets.forget_rubble(meshes[0])
    if rubble := bake["files"].get("rubble"):
        meshes.append(assets.import_rubble(source / rubble, f"{folder}/SM_{name}_rubble", meshes[0]))
    data = {parameter: assets.import_texture(source / bake["files"][key], f"{folder}/T_{name}_{key}", bake["precision"])
            if bake["files"][key] else blanks["Linear"] for key, parameter in DATA.items()}
    images = import_images(bake, source, folder)
    for surface in bake["materials"]:
        maps = {parameter: images.get((surface[key], role), blanks[role]) for key, (parameter, role) in MAPS.items()}
        instance = instance_at(f"{folder}/MI_{name}_{surface['name']}", material)
        fill_instance(instance, bake, surface, {**data, **maps})
        assets.save(instance)
        fill_slots(meshes, surface["name"], instance)
    for mesh in meshes:
        assets.save(mesh)
    unreal.log(f"vatbake: imported {folder}/SM_{name}")


def main() -> None:
    files = sorted(HERE.glob("*/*.vatbake"))
    if not files:
        raise KitError(f"There is no bake in {HERE}. Copy the whole vatbake folder.")
    blanks = {role: assets.blank_texture(f"{ROOT}/T_VatBake{role}", role, rgb) for role, rgb in BLANKS.items()}
    material = shared_material(blanks)
    faults = []
    for file in files:
        try:
            import_bake(file, material, blanks)
        except KitError as fault:
            faults.append(f"{file}: {fault}")
        except (json.JSONDecodeError, KeyError) as fault:
            faults.append(f"{file}: This description is damaged ({fault}). Bake it again.")
    if faults:
        raise KitError("\n".join(faults))


if __name__ == "__main__":
    main()
