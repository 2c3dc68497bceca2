"""The cut alone: beside Blender's Cell Fracture, and as the number of pieces grows."""
import itertools
import json
import math
import re
from pathlib import Path

from timing import CORPUS, ROOT, blender, print_heading, print_row, timed


def write_knobbly_ring(path: Path, around: int = 400, across: int = 125) -> None:
    """A closed torus of 100,000 triangles, with bumps so that no two share a plane."""
    cells = list(itertools.product(range(around), range(across)))
    with path.open("w") as out:
        for i, j in cells:
            a, b = math.tau * i / around, math.tau * j / across
            tube = 2 + 0.15 * math.sin(17 * a) * math.sin(7 * b)
            reach = 5 + tube * math.cos(b)
            out.write(f"v {reach * math.cos(a):.6f} {tube * math.sin(b):.6f} {reach * math.sin(a):.6f}\n")
        for i, j in cells:
            quad = ((i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j))
            out.write("f " + " ".join(str(u % around * across + v % across + 1) for u, v in quad) + "\n")


def run(vatbake: Path, work: Path) -> None:
    def cut(model: Path, pieces: int, repeats: int) -> float:
        timing = timed([vatbake, "fracture", model, "--pieces", pieces, "-o", work / "cut.glb", "--json", "-v"],
                       repeats)
        report = json.loads(timing.output[timing.output.index("{\n"):])  # after the log
        alone = sum(float(seconds) for seconds in re.findall(r"(?:repair|cut) took (\S+) s", timing.output))
        print_row(model.name, report["pieces"], f"{report['source_triangles']} to {report['triangles']}",
                  f"{alone:.3f} s", f"{timing.seconds:.2f} s", f"{timing.megabytes:.0f} MB")
        return alone

    castle, ring = CORPUS / "buildings/kaykit_castle.fbx", work / "ring.obj"
    building = castle if castle.exists() else ROOT / "samples/watchtower/watchtower.glb"
    write_knobbly_ring(ring)
    print_heading("Model", "Pieces", "Triangles", "Repair and cut", "Whole process", "Peak memory")
    ours = cut(building, 40, 5)
    for model in (building, ring):
        for pieces in (100, 1000, 10_000):
            cut(model, pieces, 3)
    runs = [timed(blender("blender_fracture.py", building, 40)).output.split("\ncut ")[1].split() for _ in range(3)]
    seconds, made = sorted((float(run[0]), run[1]) for run in runs)[1]
    print(f"\nAsked for 40, Cell Fracture makes {made} in {seconds:.2f} s: {seconds / ours:.1f} times as long.")
