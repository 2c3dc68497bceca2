"""Fails on an include that crosses the layers of docs/architecture.md."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# What each layer may include besides itself and sim/scene.
MAY_USE = {
    "cli": ("bake/", "io/journal.h", "io/system.h"),
    "bake": ("sim/", "io/"),
    "io": (),
    "sim/scene": (),
    "sim/fracture": (),
    "sim/rigid": (),
    "sim/pose": (),
    "sim/ragdoll": ("sim/pose/",),
    "sim/sample": (),
    "sim/bones": ("sim/pose/",),
}
# The layers that may name each library. None may reach a header that another layer includes.
PRIVATE_LIBRARIES = {
    r"Bullet\w*/|LinearMath/|btBullet": ("sim/rigid", "sim/fracture", "sim/ragdoll"),
    r"assimp/|OpenEXR/|tiny_gltf": ("io",),
    r"toml\+\+/": ("bake",),
    r"CLI/|spdlog/": ("cli",),
    r"tbb/": ("sim/scene",),
    r"hwy/": ("sim/rigid",),
}
NOT_IN_SIM = r"(filesystem|fstream|iostream|cstdio)$"


def layer_of(path: str) -> str:
    return next((layer for layer in MAY_USE if path.startswith(layer + "/")), "")


def includes_of(path: str) -> list[str]:
    return re.findall(r'^#include ["<](.+?)[">]', Path(path).read_text(), re.MULTILINE)


def reached_from(header: str) -> Iterator[str]:
    for name in includes_of(header):
        yield name
        if layer_of(name):
            yield from reached_from(name)


def faults_in(path: str) -> Iterator[str]:
    layer = layer_of(path)
    for name in includes_of(path):
        if layer_of(name) not in ("", layer):
            if not name.startswith(("sim/scene/", *MAY_USE[layer])):
                yield f"{layer} may not include {name}"
            for deeper in set(reached_from(name)):
                if any(re.match(library, deeper) for library in PRIVATE_LIBRARIES):
                    yield f"{name} lets {deeper} out of its layer"
        if any(re.match(library, name) and layer not in owners for library, owners in PRIVATE_LIBRARIES.items()):
            yield f"{layer} may not use {name}"
        if layer.startswith("sim/") and re.match(NOT_IN_SIM, name):
            yield f"sim has no files and no printing, so no {name}"


def main() -> int:
    paths = [str(path) for top in ("cli", "bake", "io", "sim") for path in sorted(Path(top).rglob("*"))
             if path.suffix in (".h", ".cpp") and "kits/files" not in str(path)]
    faults = [f"{path}: {fault}" for path in paths
              for fault in (faults_in(path) if layer_of(path) else ["is in no known layer"])]
    sys.stderr.writelines(fault + "\n" for fault in faults)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
