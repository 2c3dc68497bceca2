"""The layer check of ./dev lint, on small trees that break each of its rules."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[1] / "lint/layers.py"


def faults_of(includes: dict[str, list[str]]) -> str:
    with tempfile.TemporaryDirectory() as root:
        for name, headers in includes.items():
            path = Path(root, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(f'#include "{header}"\n' for header in headers))
        result = subprocess.run([sys.executable, SCRIPT], cwd=root, capture_output=True, text=True)
        assert (result.returncode != 0) == bool(result.stderr)
        return result.stderr


class Layers(unittest.TestCase):
    def test_a_chain_of_folders_passes_and_a_cycle_fails(self) -> None:
        chain: dict[str, list[str]] = {"sim/a/a.h": ["sim/b/b.h"], "sim/b/b.h": ["sim/c/c.h"], "sim/c/c.h": []}
        self.assertEqual(faults_of(chain), "")
        self.assertIn("include each other", faults_of(chain | {"sim/c/other.cpp": ["sim/a/a.h"]}))

    def test_a_cycle_through_a_subfolder_fails(self) -> None:
        self.assertIn("include each other", faults_of(
            {"bake/a/x/x.cpp": ["bake/b/b.h"], "bake/b/b.h": ["bake/a/y/y.h"], "bake/a/y/y.h": []}))
        self.assertIn("include each other", faults_of(
            {"sim/a/a.h": [], "sim/a/a.cpp": ["sim/a/x/x.h"], "sim/a/x/x.h": ["sim/a/a.h"]}))

    def test_the_format_includes_nothing_beside_it(self) -> None:
        self.assertIn("may not include", faults_of({"bake/format/f.h": ["bake/job/j.h"], "bake/job/j.h": []}))


if __name__ == "__main__":
    unittest.main()
