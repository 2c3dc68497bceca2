"""How Unreal builds a static mesh, after StaticMeshBuilder.cpp and StaticMeshEditorSubsystem.cpp."""
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

SAME_NORMAL = 0.00002  # THRESH_NORMALS_ARE_SAME
SAME_UV = 1 / 1024  # UVsEqual, whatever the precision of the UVs
MOST_LODS = 8  # MAX_STATIC_MESH_LODS


@dataclass
class Corners:
    """Three for each triangle, in Unreal's space."""

    places: Any
    normals: Any
    uvs: Any  # [corner, set, uv], with v running down
    materials: Any  # a name for each triangle

    def box(self) -> Any:
        return self.places.min(axis=0), self.places.max(axis=0)

    def slots(self) -> list[str]:
        return list(dict.fromkeys(self.materials))

    def welded_uvs(self) -> Any:
        """BuildVertexBuffer: a corner takes the vertex of the first earlier one for which AreVerticesEqual holds.

        Places must match exactly, as they must without Remove Degenerates. Unreal also compares tangents and
        colours, which can only keep more corners apart, so this is the worst case.
        """
        uvs = self.uvs.astype(np.float32)
        earlier: dict[tuple[float, ...], list[int]] = {}
        for corner, place in enumerate(self.places):
            vertices = earlier.setdefault(tuple(place), [])
            for vertex in vertices:
                if (np.abs(self.normals[vertex] - self.normals[corner]).max() <= SAME_NORMAL
                        and np.abs(uvs[vertex] - uvs[corner]).max() <= SAME_UV):
                    uvs[corner] = uvs[vertex]
                    break
            else:
                vertices.append(corner)
        return uvs


class MeshEditor:
    """StaticMeshEditorSubsystem."""

    def __init__(self, build_settings: type) -> None:
        self._build_settings = build_settings

    def get_lod_build_settings(self, mesh: Any, lod: int) -> Any:
        return self._build_settings()

    def set_lod_build_settings(self, mesh: Any, lod: int, settings: Any) -> None:
        [mesh, *mesh.lods][lod].build.update(settings.values)

    def remove_lods(self, mesh: Any) -> bool:
        mesh.lods, mesh.saved = [], False
        return True

    def set_lod_from_static_mesh(self, mesh: Any, lod: int, source: Any, source_lod: int, reuse_slots: bool) -> int:
        """A section finds its slot by its material, not by its name. With no match, it gets a new slot."""
        assert source_lod == 0 and 0 < lod < MOST_LODS
        slots = []
        for material in map(source.materials.get, source.slots):
            same = [slot for slot in mesh.slots if reuse_slots and mesh.materials.get(slot) is material]
            if not same:
                mesh.slots = [*mesh.slots, f"added {len(mesh.slots)}"]
            slots.append(same[0] if same else mesh.slots[-1])
        lod = min(lod, len(mesh.lods) + 1)
        mesh.lods[lod - 1:lod] = [SimpleNamespace(build=dict(source.build), corners=source.corners, slots=slots)]
        mesh.saved = False
        return lod

    def set_lod_screen_sizes(self, mesh: Any, sizes: list[float]) -> bool:
        """Each is held below the one before."""
        assert len(sizes) == 1 + len(mesh.lods)
        mesh.screen_sizes, mesh.saved = sizes[:1], False
        for size in sizes[1:]:
            mesh.screen_sizes.append(min(size, mesh.screen_sizes[-1] - 0.0001))
        return True
