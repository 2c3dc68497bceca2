"""Fails on an include that crosses the layers of docs/internals/architecture.md, or closes a cycle of folders."""
import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

# What each may include besides itself. The longest prefix that fits a file applies to it.
MAY_USE = {
    "cli/": ("bake/", "io/os/", "sim/core/", "sim/settings/"),
    "bake/": ("sim/", "io/"),
    "bake/format/": ("sim/", "io/"),
    "io/": ("sim/core/", "sim/geometry/", "sim/scene/"),
    "sim/": (),
}
# The folders that may name each library. None may reach a header that another layer includes.
PRIVATE_LIBRARIES = {
    r"Bullet\w*/|LinearMath/|btBullet": ("sim/rigid/", "sim/fracture/hulls/", "sim/ragdoll/"),
    r"assimp/": ("io/assimp/",),
    r"OpenEXR/|webp/": ("io/image/",),
    r"tiny_gltf|draco/": ("io/gltf/",),
    r"toml\+\+/": ("bake/job/",),
    r"httplib": ("bake/tune/",),
    r"CLI/|spdlog/": ("cli/",),
    r"tbb/": ("sim/core/",),
    r"hwy/": ("sim/rigid/", "sim/cloth/solver/", "sim/geometry/lanes.h"),
}
NOT_IN_SIM = r"(filesystem|fstream|iostream|cstdio|nlohmann/.*)$"


def layer_of(path: str) -> str:
    return max((layer for layer in MAY_USE if path.startswith(layer)), key=len, default="")


def folder_of(path: str) -> str:
    return str(PurePosixPath(path).parent)


def includes_of(path: str) -> list[str]:
    return re.findall(r'^#include ["<](.+?)[">]', Path(path).read_text(), re.MULTILINE)


def reached_from(header: str) -> set[str]:
    reached: set[str] = set()
    waiting = [header]
    while waiting:
        new = set(includes_of(waiting.pop())) - reached
        reached |= new
        waiting += filter(layer_of, new)
    return reached


def faults_in(path: str) -> Iterator[str]:
    layer = layer_of(path)
    for name in includes_of(path):
        if layer_of(name) and not name.startswith(layer):
            if not name.startswith(MAY_USE[layer]):
                yield f"{layer} may not include {name}"
            for deeper in reached_from(name):
                if any(re.match(library, deeper) for library in PRIVATE_LIBRARIES):
                    yield f"{name} lets {deeper} out of its layer"
        if any(re.match(library, name) and not path.startswith(owners)
               for library, owners in PRIVATE_LIBRARIES.items()):
            yield f"{folder_of(path)} may not use {name}"
        if layer == "sim/" and re.match(NOT_IN_SIM, name):
            yield f"sim has no files and no printing, so no {name}"
    if layer == "sim/" and re.search(r'"[^"\n]*(?<![\w-])--[a-z]', Path(path).read_text()):
        yield "sim may name a job key, but no command-line flag"


def cycles_among(paths: list[str]) -> Iterator[str]:
    """A folder counts with all that is below it too, so bake/a/x may not use bake/b while that uses bake/a."""
    for depth in (2, 3, 4):
        uses: dict[str, set[str]] = {}
        for path in paths:
            own, *others = ("/".join(folder_of(name).split("/")[:depth])
                            for name in [path, *filter(layer_of, includes_of(path))])
            uses.setdefault(own, set()).update(set(others) - {own})
        try:
            graphlib.TopologicalSorter(uses).prepare()
        except graphlib.CycleError as error:
            yield "These folders include each other: " + " -> ".join(reversed(error.args[1]))
            return


def main() -> int:
    paths = [path.as_posix() for top in ("cli", "bake", "io", "sim") for path in sorted(Path(top).rglob("*"))
             if path.suffix in (".h", ".cpp") and "kits/files" not in path.as_posix()]
    faults = [f"{path}: {fault}" for path in paths for fault in faults_in(path)] + list(cycles_among(paths))
    sys.stderr.writelines(fault + "\n" for fault in faults)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
