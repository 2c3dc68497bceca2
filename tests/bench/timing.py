"""Times whole processes, and prints tables of the results."""
import os
import statistics
import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CORPUS = Path(os.environ.get("VATBAKE_CORPUS", ROOT.parent / "shared" / "corpus"))


@dataclass
class Timing:
    seconds: float
    megabytes: float
    output: str


def run_once(command: Sequence[object]) -> Timing:
    started = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed:\n{output}")
    return Timing(time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e6, output)


def gain_from_two_cores(command: Sequence[object], twin: Sequence[object], rounds: int) -> float:
    """How much more work two processes do at once than one alone. No threads can gain more on this machine."""
    gains = []
    with ThreadPoolExecutor(2) as pool:
        for _ in range(rounds):
            alone = run_once(command).seconds
            gains.append(sum(alone / run.seconds for run in pool.map(run_once, (command, twin))))
    return statistics.median(gains)


def timed_in_turn(commands: Sequence[Sequence[object]], rounds: int) -> list[Timing]:
    """Each command's median run by wall-clock time. They take turns, as a shared machine's speed drifts."""
    runs = [[run_once(command) for command in commands] for _ in range(rounds)]
    return [sorted(own, key=lambda run: run.seconds)[rounds // 2] for own in zip(*runs)]


def timed(command: Sequence[object], repeats: int = 1) -> Timing:
    return timed_in_turn([command], repeats)[0]


def blender(script: str, *arguments: object) -> list[object]:
    return ["blender", "-b", "--factory-startup", "--python-exit-code", 1, "-P", HERE / script, "--", *arguments]


def print_heading(*columns: str) -> None:
    print()
    print_row(*columns)
    print_row(*("---" for _ in columns))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)
