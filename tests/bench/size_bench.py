"""What each way of making a bake smaller saves, and how far it moves a vertex."""
import json
from pathlib import Path

from timing import CORPUS, ROOT, print_heading, print_row, timed

MODELS = (ROOT / "samples/watchtower/watchtower.glb", CORPUS / "buildings/kaykit_church.fbx")
BOTH = "--precision byte --compress"
WAYS = ("", "--precision byte", "--compress", BOTH, f"{BOTH} --cull-hidden")


def run(vatbake: Path, work: Path) -> None:
    print_heading("Model", "Flags", "Mesh", "Textures", "In all", "Worst error")
    for model in filter(Path.exists, MODELS):
        for i, flags in enumerate(WAYS):
            folder = work / "size" / model.stem / str(i)
            timed([vatbake, "collapse", model, "-o", folder, "--pieces", 40, "--frames", 96, *flags.split()])
            (bake,) = json.loads(timed([vatbake, "verify", folder, "--json", "-q"]).output)["bakes"]
            sizes = (sum(file.stat().st_size for file in folder.glob(files)) for files in ("*.glb", "*.[ep]??", "*"))
            print_row(model.stem, f"`{flags}`" if flags else "", *(f"{size / 1000:.0f} KB" for size in sizes),
                      f"{1000 * bake.get('error_m', 0):.2g} mm")
