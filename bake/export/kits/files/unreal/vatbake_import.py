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
for module in ("vatbake_graph", "vatbake_assets", "vatbake_materials", "vatbake_surface"):
    sys.modules.pop(module, None)
if str(HERE) not in sys.path:
    sys.path.insert(0, str(HERE))

import vatbake_assets as assets  # noqa: E402
import vatbake_materials as materials  # noqa: E402
import vatbake_surface as surfaces  # noqa: E402
from vatbake_graph import EDIT, KitError, can_connect_offset  # noqa: E402

ROOT = "/Game/VatBake"
VERSION_TAG = "VatBakeVersion"
PRECISIONS_TAG = "VatBakePrecisions"  # those that a function's copy of the decoder reads
BLANKS = {"Color": (255, 255, 255), "Linear": (255, 255, 255), "Normal": (128, 128, 255)}
DATA = {"position": "VatPositions", "rotation": "VatRotations", "pieces": "VatPieces", "scale": "VatScales"}
OLDEST_UNREAL = (5, 3)


def check_engine() -> None:
    version = unreal.SystemLibrary.get_engine_version().split("-")[0]
    if tuple(int(number) for number in version.split(".")[:2]) < OLDEST_UNREAL:
        raise KitError(f"This is Unreal {version}, and the kit needs 5.3 or later. Nothing was imported.")
    if not assets.ASSETS.does_asset_exist(f"{ROOT}/M_VatBake") and not can_connect_offset():
        raise KitError(f"Unreal {version} does not let a script connect a material's World Position Offset. Use "
                       "Unreal 5.7 or later. Nothing was imported.")


def shared_graph(name: str, kind: Any, factory: Any, build: Callable[[Any], None]) -> Any:
    """Built once: building a function again would cut the wires of the materials that call it."""
    source = materials.decoder() + "".join(Path(module.__file__ or "").read_text(encoding="utf-8")
                                           for module in (materials, surfaces))
    version = hashlib.sha256(source.encode()).hexdigest()[:16]
    path = f"{ROOT}/{name}"
    asset = assets.existing(path)
    if asset is None:
        asset = assets.create(path, kind, factory)
        build(asset)
        assets.ASSETS.set_metadata_tag(asset, VERSION_TAG, version)
        assets.ASSETS.set_metadata_tag(asset, PRECISIONS_TAG, " ".join(assets.DATA_FORMATS))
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
                        lambda asset: surfaces.build_material(asset, play, blanks))


def check_precision(precision: str) -> None:
    if precision not in assets.DATA_FORMATS:
        raise KitError(f"This kit does not play precision \"{precision}\". Copy the whole vatbake folder again.")
    for name in ("MF_VatBakePiece", "MF_VatBake"):
        known = assets.ASSETS.get_metadata_tag(assets.existing(f"{ROOT}/{name}"), PRECISIONS_TAG) or "float half"
        if precision not in known.split():
            raise KitError(f"{ROOT}/{name} is from an older kit, which cannot play precision \"{precision}\". Delete "
                           "M_VatBake, MF_VatBake and MF_VatBakePiece, and run this again.")


def read_bake(file: Path) -> dict[str, Any]:
    bake: dict[str, Any] = {"lods": [], **json.loads(file.read_text(encoding="utf-8"))}
    bake["materials"] = [{**surfaces.DEFAULTS, **surface} for surface in bake["materials"]]
    if bake["mode"] not in ("rigid", "vertex", "bone"):
        raise KitError(f"This kit does not play mode \"{bake['mode']}\". Copy the whole vatbake folder again.")
    check_precision(bake["precision"])
    names = [surface["name"].lower() for surface in bake["materials"]]
    if len(set(names)) < len(names):
        raise KitError("Two materials' names differ only in case, which Unreal ignores. Rename one and bake again.")
    images = [surface[key + "_map"] for surface in bake["materials"] for key in surfaces.MAPS]
    for name in [*bake["files"].values(), *bake["more_meshes"], *(lod["file"] for lod in bake["lods"]), *images]:
        if name and not (file.parent / name).is_file():
            raise KitError(f"{name} is missing. Copy the bake's whole folder.")
    return bake


def import_images(bake: dict[str, Any], source: Path, folder: str) -> dict[tuple[str, str], Any]:
    """An image in two roles needs two assets, because sRGB and compression belong to the asset."""
    wanted = {(surface[key + "_map"], role) for surface in bake["materials"]
              for key, (_, role) in surfaces.MAPS.items()}
    return {(name, role): assets.import_texture(source / name, f"{folder}/T_{Path(name).stem}_{role}", role)
            for name, role in sorted(wanted) if name}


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
    lods = [assets.import_moving_mesh(source / lod["file"], f"{folder}/SM_{Path(lod['file']).stem}")
            for lod in bake["lods"]]
    meshes += lods
    assets.forget_rubble(meshes[0])
    if rubble := bake["files"].get("rubble"):
        meshes.append(assets.import_rubble(source / rubble, f"{folder}/SM_{name}_rubble", meshes[0]))
    data = {parameter: assets.import_texture(source / bake["files"][key], f"{folder}/T_{name}_{key}", bake["precision"])
            if bake["files"][key] else blanks["Linear"] for key, parameter in DATA.items()}
    images = import_images(bake, source, folder)
    for surface in bake["materials"]:
        maps = {parameter: images.get((surface[key + "_map"], role), blanks[role])
                for key, (parameter, role) in surfaces.MAPS.items()}
        instance = instance_at(f"{folder}/MI_{name}_{surface['name']}", material)
        surfaces.fill_instance(instance, bake, surface, {**data, **maps})
        assets.save(instance)
        fill_slots(meshes, surface["name"], instance)
    assets.set_lods(meshes[0], lods, [float(lod["screen_size"]) for lod in bake["lods"]])
    for mesh in meshes:
        assets.save(mesh)
    unreal.log(f"vatbake: imported {folder}/SM_{name}")


def main() -> None:
    files = sorted(HERE.glob("*/*.vatbake"))
    if not files:
        raise KitError(f"There is no bake in {HERE}. Copy the whole vatbake folder.")
    check_engine()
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
