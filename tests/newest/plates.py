"""A model that is nothing but one material, for checking how an engine shows it."""
import base64
import io
import json
from typing import Any

import numpy as np
from PIL import Image


def linear(byte: float) -> float:
    """Of an sRGB value that is not near black."""
    return float(((byte / 255 + 0.055) / 1.055) ** 2.4)


def uri_of(data: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def png_of(pixels: np.ndarray) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, "png")
    return file.getvalue()


def plate(material: dict[str, Any], images: list[np.ndarray]) -> str:
    """A glTF of a 20 m square that faces +z and later moves. UV set 0 lies as an image does, and set 1 is mirrored."""
    uvs = np.array([[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]])
    arrays = [np.column_stack([(uvs - 0.5) * (20, -20), np.zeros(6)]), np.tile([0, 0, 1], (6, 1)),
              np.tile([1, 0, 0, 1], (6, 1)), uvs, uvs * (-1, 1) + (1, 0), np.array([[0], [1]]), np.diag([0, 1, 0])[:2]]
    names = ("POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1")
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "plate", "mesh": 0}],
        "extensionsUsed": ["KHR_texture_transform"], "materials": [material],
        "meshes": [{"primitives": [{"attributes": {name: i for i, name in enumerate(names)}, "material": 0}]}],
        "animations": [{"samplers": [{"input": 5, "output": 6}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
        "images": [{"uri": uri_of(png_of(image), "image/png")} for image in images],
        "textures": [{"source": i} for i in range(len(images))],
        "buffers": [{"byteLength": 4 * array.size,
                     "uri": uri_of(array.astype("<f4").tobytes(), "application/octet-stream")} for array in arrays],
        "bufferViews": [{"buffer": i, "byteLength": 4 * array.size} for i, array in enumerate(arrays)],
        "accessors": [{"bufferView": i, "componentType": 5126, "count": len(array), "min": array.min(0).tolist(),
                       "max": array.max(0).tolist(), "type": f"VEC{array.shape[1]}" if array.shape[1] > 1 else "SCALAR"}
                      for i, array in enumerate(arrays)]})
