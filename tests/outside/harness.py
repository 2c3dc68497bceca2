"""What the checks by outside programs share."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CORPUS = Path(os.environ.get("VATBAKE_CORPUS", ROOT.parent / "shared" / "corpus"))
needs_corpus = unittest.skipUnless(CORPUS.exists(), "there is no corpus of real models here")


class OutsideTest(unittest.TestCase):
    """Each test has a scratch folder, in which its commands run."""

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="vatbake-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def call(self, *command: object) -> str:
        done = subprocess.run([str(word) for word in command], cwd=self.folder, capture_output=True, text=True,
                              timeout=600)
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}\n{done.stderr}")
        return done.stdout

    def vatbake(self, *arguments: object) -> Any:
        return json.loads(self.call(os.environ["VATBAKE"], *arguments, "--json"))

    def blender(self, script: str, *arguments: object) -> str:
        return self.call("blender", "-b", "--factory-startup", "--python-exit-code", 1, "-P", HERE / script, "--",
                         *arguments)

    def assert_valid_glb(self, path: object) -> None:
        self.call("node", HERE / "validate_glb.mjs", path)
