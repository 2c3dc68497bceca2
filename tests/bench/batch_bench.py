"""What a batch costs when there is nothing to do."""
import shutil
import sys
from pathlib import Path

from timing import HERE, print_heading, print_row, timed

JOBS = 200


def run(vatbake: Path, work: Path) -> None:
    folder = work / "batch"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    timed([sys.executable, HERE / "make_scene.py", "tower", 40, folder / "tower.obj"])
    for seed in range(JOBS):
        shutil.copy(folder / "tower.obj", folder / f"{seed}.obj")
        (folder / f"{seed}.toml").write_text(
            f"kind = 'collapse'\ninput = '{seed}.obj'\noutput = 'out/{seed}'\nseed = {seed}\n")
    baking, skipping = timed([vatbake, "run", folder]), timed([vatbake, "run", folder], repeats=3)
    if f"{JOBS} baked" not in baking.output or f"{JOBS} skipped" not in skipping.output:
        raise SystemExit(f"The first run must bake every job, and the second none:\n{skipping.output}")
    print_heading("Jobs", "First run", "Second run", "Share")
    print_row(f"{JOBS} of tower 40", f"{baking.seconds:.1f} s", f"{skipping.seconds:.3f} s",
              f"{skipping.seconds / baking.seconds:.1%}")
