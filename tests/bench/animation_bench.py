"""Packing beside a Blender script, and the pose graph against real time."""
import json
import re
import sys
from pathlib import Path

from timing import HERE, ROOT, blender, print_heading, print_row, timed

WARRIOR = ROOT / "samples/warrior/warrior.toml"


def run_pack(vatbake: Path, work: Path) -> None:
    model, out = work / "keyed.glb", work / "keyed"
    timed([sys.executable, HERE / "make_keyed.py", 2900, 250, model])
    ours = timed([vatbake, "pack", model, "-o", out], repeats=3)
    theirs = timed(blender("blender_pack.py", model, 250, work))
    files = sum(path.stat().st_size for path in (model, *out.iterdir())) / 1e6
    print_heading("Scene", "vatbake", "Blender", "Ratio", "Peak memory", "Input and output")
    print_row("2,900 objects, 250 frames", f"{ours.seconds:.2f} s", f"{theirs.seconds:.1f} s",
              f"{theirs.seconds / ours.seconds:.0f}×", f"{ours.megabytes:.0f} MB", f"{files:.0f} MB")


def solve_command(vatbake: Path, job: Path, bake: Path, threads: int) -> list[object]:
    return [vatbake, "bones", "--job", job, "-o", bake, "--threads", threads, "--json", "-v"]


def solve_seconds(output: str) -> float:
    return float(re.findall(r"solve took (\S+) s", output)[0])


def solve(vatbake: Path, work: Path, title: str, job: Path, threads: int) -> None:
    outputs = [timed(solve_command(vatbake, job, work / "bones.glb", threads)).output for _ in range(5)]
    seconds = sorted(map(solve_seconds, outputs))[2]
    length = sum(clip["duration"] for clip in json.loads(outputs[0][outputs[0].index("{\n"):])["clips"])
    print_row(title, threads, f"{length:.1f} s", f"{seconds:.3f} s", f"{length / seconds:.0f}×")


def run_bones(vatbake: Path, work: Path) -> None:
    print_heading("Job", "Threads", "Clips", "Solved in", "Real time")
    for threads in (1, 2):
        solve(vatbake, work, "warrior", WARRIOR, threads)
    timed([sys.executable, HERE / "make_blend.py", work])
    solve(vatbake, work, "24 clips on 50 bones", work / "blend.toml", 1)
