"""Runs the benchmarks of docs/reference/benchmarks.md. Use ./dev bench [NAME]... [--against PROGRAM]"""
import argparse
from pathlib import Path

import animation_bench
import batch_bench
import cloth_bench
import collapse_bench
import fracture_bench
import rival_bench
import size_bench
import tune_bench

BENCHMARKS = {"collapse": collapse_bench.run, "fracture": fracture_bench.run, "pack": animation_bench.run_pack,
              "bones": animation_bench.run_bones, "quality": collapse_bench.run_quality, "batch": batch_bench.run,
              "structure": collapse_bench.run_structure, "tune": tune_bench.run, "size": size_bench.run,
              "cloth": cloth_bench.run}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vatbake", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; by default all")
    parser.add_argument("--against", type=Path, metavar="PROGRAM",
                        help="another build of vatbake to take turns with; then no other benchmark runs unless named")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {unknown.pop()}; choose from {', '.join(BENCHMARKS)}")
    arguments.work.mkdir(parents=True, exist_ok=True)
    if arguments.against:
        if not arguments.against.is_file():
            parser.error(f"there is no program {arguments.against}")
        rival_bench.run(arguments.vatbake.resolve(), arguments.against.resolve(), arguments.work.resolve())
    for name in arguments.names or ([] if arguments.against else BENCHMARKS):
        BENCHMARKS[name](arguments.vatbake.resolve(), arguments.work.resolve())


if __name__ == "__main__":
    main()
