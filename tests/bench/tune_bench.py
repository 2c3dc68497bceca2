"""How long a change in `vatbake tune` takes to show in Chromium."""
import json
import statistics
from pathlib import Path

from timing import CORPUS, HERE, ROOT, print_heading, print_row, timed
from tuning import Tune


def run(vatbake: Path, work: Path) -> None:
    castle = CORPUS / "buildings/kaykit_castle.fbx"
    model = castle if castle.exists() else ROOT / "samples/watchtower/watchtower.glb"
    (work / "tune.toml").write_text(f'kind = "collapse"\ninput = "{model}"\noutput = "tuned"\npieces = 100\n')
    print_heading("Model", "Change", "Simulating", "Until the page has the take", "Beyond simulating")
    tune = Tune(vatbake, work, "tune.toml")
    try:
        for key, values in (("physics.friction", [f"0.{i}" for i in range(1, 10)]),
                            ("inside.color", [f"[0.{i}, 0.2, 0.2]" for i in range(1, 10)])):
            runs = json.loads(timed(["node", HERE / "tune_change.mjs", tune.address, key, *values]).output)
            waits = [(shown, stages.get("simulate", 0), shown - stages.get("simulate", 0)) for shown, stages in runs]
            shown, simulating, beyond = map(statistics.median, zip(*waits))
            print_row(model.stem, key, f"{simulating:.2f} s" if simulating else "none", f"{shown:.2f} s",
                      f"{beyond:.2f} s")
    finally:
        tune.stop()
