"""This build beside another build of vatbake, such as the last release. The two take turns."""
import json
import statistics
import sys
from pathlib import Path

from animation_bench import WARRIOR, solve_command, solve_seconds
from collapse_bench import HUGE_TOWER, SCENES, contents, figures, prepare
from timing import HERE, gain_from_two_cores, print_heading, print_row, run_once, timed_in_turn

ERRORS = {"stretch": "Stretch", "limit_error_degrees": "Limit error, degrees", "penetration_m": "Penetration, m",
          "blended_degrees": "Blended, degrees", "capped_steps": "Capped steps"}


def compare_collapses(vatbake: Path, other: Path, work: Path) -> None:
    print_heading("Scene", "Time", "Times as fast", "One thread", "Gain from two", "Two processes", "Same bytes",
                  "Peak memory", "overlap_p99", "Fallen")
    for scene, rounds in zip(SCENES[1:], (9, 5), strict=True):
        model, (_, *arguments) = prepare(vatbake, work, scene)
        ours, single, theirs = (work / f"{model.stem}{ending}" for ending in ("", "_single", "_other"))
        fast, alone, slow = timed_in_turn([[vatbake, *arguments, "-o", ours, "--threads", 2],
                                           [vatbake, *arguments, "-o", single, "--threads", 1],
                                           [other, *arguments, "-o", theirs, "--threads", 2]], rounds)
        ceiling = gain_from_two_cores([vatbake, *arguments, "-o", single, "--threads", 1],
                                      [vatbake, *arguments, "-o", work / f"{model.stem}_twin", "--threads", 1], 3)
        mine, rival = figures(ours), figures(theirs)
        print_row(f"{scene.kind} {scene.pieces}", f"{fast.seconds:.2f} ({slow.seconds:.2f}) s",
                  f"{slow.seconds / fast.seconds:.2f}×", f"{alone.seconds:.2f} s",
                  f"{alone.seconds / fast.seconds:.2f}×", f"{ceiling:.2f}×",
                  "yes" if contents(ours) == contents(single) else "NO",
                  f"{fast.megabytes:.0f} ({slow.megabytes:.0f}) MB",
                  f"{mine['overlap_p99']} ({rival['overlap_p99']})", f"{mine['fallen']} ({rival['fallen']})")


def compare_sizes(vatbake: Path, work: Path) -> None:
    print_heading("Scene", "Time", "Against tower 1000", "Peak memory")
    scenes = SCENES[1], HUGE_TOWER
    timings = timed_in_turn([[*prepare(vatbake, work, scene)[1], "-o", work / f"size_{scene.pieces}", "--threads", 2]
                             for scene in scenes], rounds=5)
    for scene, timing in zip(scenes, timings):
        print_row(f"{scene.kind} {scene.pieces}", f"{timing.seconds:.2f} s",
                  f"{timing.seconds / timings[0].seconds:.1f}×", f"{timing.megabytes:.0f} MB")


def worst_errors(bake: Path) -> dict[str, float]:
    manifest = bake.with_suffix(".glb.vat.json")
    nodes = [node for clip in json.loads(manifest.read_text())["clips"] for node in clip["nodes"]]
    python = ["env", f"PYTHONPATH={HERE.parent / 'outside'}", sys.executable, "-B"]
    depth = run_once([*python, HERE / "warrior_depth.py", bake])
    return {key: max(node[key] for node in nodes) for key in ERRORS} | {"penetration_m": float(depth.output)}


def compare_warriors(vatbake: Path, other: Path, work: Path) -> None:
    print_heading("Job", "Threads", "Solved in", "Times as fast", *ERRORS.values())
    bakes = {vatbake: work / "warrior.glb", other: work / "warrior_other.glb"}
    for threads in (1, 2):
        rounds = [[solve_seconds(run_once(solve_command(program, WARRIOR, bakes[program], threads)).output)
                   for program in (vatbake, other)] for _ in range(15)]
        fast, slow = (statistics.median(own) for own in zip(*rounds))
        mine, rival = (worst_errors(bakes[program]) for program in (vatbake, other))
        print_row("warrior", threads, f"{fast:.3f} ({slow:.3f}) s", f"{slow / fast:.2f}×",
                  *(f"{mine[key]:.2g} ({rival[key]:.2g})" for key in ERRORS))


def run(vatbake: Path, other: Path, work: Path) -> None:
    compare_collapses(vatbake, other, work)
    compare_sizes(vatbake, work)
    compare_warriors(vatbake, other, work)
    print("\nThe other build's figures are in brackets.")
