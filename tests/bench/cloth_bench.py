"""A flag in the wind beside Blender's cloth and Bullet's soft bodies, and how its time grows with its vertices."""
import json
import subprocess
from pathlib import Path

import numpy as np
from measure import Bake
from timing import HERE, blender, print_heading, print_row, timed, timed_in_turn

FRAMES = 120
# Blender simulates no frames before the first, and lets the flag stretch more than vatbake does by default.
WAYS = {"default": (), "as Blender": ("--set", "solver.preroll=0", "--set", "solver.max_substeps=11")}


def write_flag(path: Path, side: int) -> tuple[np.ndarray, np.ndarray]:
    """A flag of 1.5 by 1 m. Gives its vertices and its edges."""
    row, column = np.divmod(np.arange(side * side), side)
    points = np.column_stack([1.5 * column / (side - 1), 1 + row / (side - 1), 0 * row])
    quads = np.flatnonzero((row < side - 1) & (column < side - 1))[:, None] + (0, 1, side + 1, side)
    path.write_text("".join(f"v {x} {y} {z}\n" for x, y, z in points) + "vn 0 0 1\n"
                    + "".join(f"vt {x / 1.5} {2 - y}\n" for x, y, _ in points)
                    + "".join(f"f {a}/{a}/1 {b}/{b}/1 {c}/{c}/1 {d}/{d}/1\n" for a, b, c, d in quads + 1))
    return points, np.unique(np.sort(quads[:, (0, 1, 1, 2, 2, 3, 3, 0, 0, 2)].reshape(-1, 2)), axis=0)


def stretch(rest: np.ndarray, edges: np.ndarray, frames: np.ndarray) -> float:
    """What 99% of the edges stay under, in the worst frame."""
    def lengths(points: np.ndarray) -> np.ndarray:
        return np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1)

    return float(max(np.percentile(lengths(frame) / lengths(rest), 99) for frame in frames)) - 1


def baked_stretch(folder: Path, side: int, points: np.ndarray, edges: np.ndarray) -> float:
    """A bake's mesh is its first frame, so its vertices are matched to the flag's by their UVs."""
    bake = Bake(folder)
    order = np.empty(side * side, int)
    order[np.rint(bake.uvs * (side - 1)).astype(int) @ (1, side)] = np.arange(len(bake.uvs))
    return stretch(points, edges, np.array([bake.posed(frame)[order] for frame in range(FRAMES)]))


def run_bullet(work: Path, points: np.ndarray, edges: np.ndarray) -> None:
    """Bullet splits its quads along alternate diagonals, so only their sides are measured."""
    program, out = work / "bullet_cloth", work / "bullet.bin"
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "bullet"], text=True).split()
    subprocess.run(["g++", "-O2", HERE / "bullet_cloth.cpp", "-o", program, *flags], check=True)
    sides = edges[np.isin(edges[:, 1] - edges[:, 0], (1, 50))]
    print_heading("Bullet's steps in a frame", "Iterations", "Time", "Stretch")
    for steps, iterations in ((8, 4), (32, 4), (64, 2), (128, 1)):
        timing = timed([program, 50, FRAMES, steps, iterations, out], repeats=3)
        print_row(steps, iterations, f"{timing.seconds:.2f} s",
                  f"{stretch(points, sides, np.fromfile(out, np.float32).reshape(FRAMES, -1, 3)):.1%}")


def run(vatbake: Path, work: Path) -> None:
    def command(side: int, collides: bool, simulated: object) -> list[object]:
        return [vatbake, "cloth", work / f"flag{side}.obj", "-o", work / f"flag{side}", "--pin", "left", "--wind", 7,
                "--frames", FRAMES, "--set", f"proxy.vertices={simulated}",
                "--set", f"collide.self={str(collides).lower()}"]

    flags = {side: write_flag(work / f"flag{side}.obj", side) for side in (50, 158)}
    print_heading("Self-collision", "Settings", "vatbake", "Stretch", "Blender", "Its stretch", "Ratio")
    for collides in (False, True):
        rival = blender("blender_cloth.py", work / "flag50.obj", FRAMES, int(collides), work / "flag.npy")
        for way, settings in WAYS.items():
            ours, theirs = timed_in_turn([[*command(50, collides, 2500), *settings], rival], rounds=3)
            print_row("on" if collides else "off", way, f"{ours.seconds:.2f} s",
                      f"{baked_stretch(work / 'flag50', 50, *flags[50]):.1%}", f"{theirs.seconds:.1f} s",
                      f"{stretch(*flags[50], np.load(work / 'flag.npy')):.1%}", f"{theirs.seconds / ours.seconds:.1f}×")
    print_heading("Vertices", "Simulated", "Time", "Against the first", "Stretch", "Peak memory")
    times = []
    for side, simulated in ((50, 2500), (158, "auto"), (158, 158 * 158)):
        timing = timed([*command(side, True, simulated), "--json", "-q"], repeats=3)
        times.append(timing.seconds)
        print_row(f"{side * side:,}", f"{json.loads(timing.output)['simulated_vertices']:,}", f"{timing.seconds:.2f} s",
                  f"{timing.seconds / times[0]:.1f}×",
                  f"{baked_stretch(work / f'flag{side}', side, *flags[side]):.1%}", f"{timing.megabytes:.0f} MB")
    run_bullet(work, *flags[50])
