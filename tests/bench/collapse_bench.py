"""Whole collapses, beside the same ones done in Blender."""
import json
import math
import sys
from array import array
from dataclasses import dataclass
from pathlib import Path

from timing import HERE, blender, print_heading, print_row, timed, timed_in_turn


@dataclass(frozen=True)
class Scene:
    kind: str
    pieces: int
    frames: int
    sweep: str
    baseline_axis: str


SCENES = [Scene("tower", 40, 120, "down", "y"), Scene("tower", 1000, 120, "down", "y"),
          Scene("bridge", 2900, 250, "+x", "x")]
HUGE_TOWER = Scene("tower", 10_000, 120, "down", "y")


def baseline_settings(model: Path) -> list[str]:
    """The bowl of blender_baseline.py. Bullet multiplies its frictions: 0.7 a piece, and 0.5 for the bowl."""
    # Packed numbers, as a child's peak memory starts from this process's.
    numbers = array("d", (float(word) for line in model.open() if line.startswith("v ") for word in line.split()[1:]))
    size = [max(numbers[axis::3]) - min(numbers[axis::3]) for axis in range(3)]
    depth = size[1] / 2 + 2
    settings = {"bowl.radius": 0.75 * math.hypot(*size), "bowl.depth": depth, "bowl.drop": 1 + depth / 2,
                "physics.friction": 0.49, "floor.friction": 0.35}
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


def prepare(vatbake: Path, work: Path, scene: Scene) -> tuple[Path, list[object]]:
    """Makes the model, and gives it with the command that bakes it."""
    model = work / f"{scene.kind}{scene.pieces}.obj"
    timed([sys.executable, HERE / "make_scene.py", scene.kind, scene.pieces, model])
    return model, [vatbake, "collapse", model, "--frames", scene.frames, "--sweep", scene.sweep, "--kick", 0,
                   *baseline_settings(model)]


def figures(bake: Path) -> dict[str, float]:
    # In a process of its own: a child's peak memory starts from its parent's, so this one must stay small.
    return json.loads(timed([sys.executable, "-B", HERE / "measure.py", bake]).output)


def contents(folder: Path) -> list[str]:
    return timed(["sha256sum", *sorted(folder.iterdir())]).output.split()[::2]


def run(vatbake: Path, work: Path) -> None:
    print_heading("Scene", "vatbake", "Blender", "Ratio", "One thread", "Same bytes", "Peak memory", "overlap_p99",
                  "Fallen")
    for scene, rounds in zip(SCENES, (15, 3, 1), strict=True):  # Blender takes minutes on the last
        model, command = prepare(vatbake, work, scene)
        ours, single, theirs = (work / f"{model.stem}{ending}" for ending in ("", "_single", "_blender"))
        fast, alone, slow = timed_in_turn(
            [[*command, "-o", ours], [*command, "-o", single, "--threads", 1],
             blender("blender_baseline.py", model, scene.frames, scene.baseline_axis, theirs)], rounds)
        mine, other = figures(ours), figures(theirs)
        print_row(f"{scene.kind} {scene.pieces}", f"{fast.seconds:.2f} s", f"{slow.seconds:.1f} s",
                  f"{slow.seconds / fast.seconds:.1f}×", f"{alone.seconds:.2f} s",
                  "yes" if contents(ours) == contents(single) else "NO",
                  f"{fast.megabytes:.0f} ({slow.megabytes:.0f}) MB",
                  f"{mine['overlap_p99']} ({other['overlap_p99']})", f"{mine['fallen']} ({other['fallen']})")
    print("\nBlender's figures are in brackets.")


def run_quality(vatbake: Path, work: Path) -> None:
    print_heading("Scene", "Quality", "Time", "Peak memory", "overlap_p99")
    cases = [(scene, quality) for scene in SCENES[1:] for quality in ("draft", "normal", "high")]
    cases.append((HUGE_TOWER, "normal"))
    commands = {scene: prepare(vatbake, work, scene)[1] for scene in dict(cases)}
    bakes = [work / f"quality_{scene.pieces}_{quality}" for scene, quality in cases]
    timings = timed_in_turn([[*commands[scene], "--quality", quality, "-o", bake]
                             for (scene, quality), bake in zip(cases, bakes)], rounds=5)
    for (scene, quality), bake, timing in zip(cases, bakes, timings):
        print_row(f"{scene.kind} {scene.pieces}", quality, f"{timing.seconds:.2f} s", f"{timing.megabytes:.0f} MB",
                  figures(bake)["overlap_p99"])


def run_structure(vatbake: Path, work: Path) -> None:
    print_heading("Scene", "Without", "With --structure", "Ratio", "Peak memory", "Same bytes on one thread")
    scenes = [Scene("tower", pieces, 120, "down", "y") for pieces in (100, 1000, 10_000)]
    for scene, rounds in zip(scenes, (5, 5, 3)):
        command = prepare(vatbake, work, scene)[1]
        bonded, single = work / f"structure_{scene.pieces}", work / f"structure_{scene.pieces}_single"
        plain, borne = timed_in_turn([[*command, "-o", work / "structure_none"],
                                      [*command, "--structure", "-o", bonded]], rounds)
        timed([*command, "--structure", "-o", single, "--threads", 1])
        print_row(f"tower {scene.pieces}", f"{plain.seconds:.2f} s", f"{borne.seconds:.2f} s",
                  f"{borne.seconds / plain.seconds:.2f}×", f"{borne.megabytes:.0f} MB",
                  "yes" if contents(bonded) == contents(single) else "NO")
