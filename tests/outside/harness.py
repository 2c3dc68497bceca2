"""What the checks by outside programs share."""
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from measure import Bake
from timing import CORPUS, ROOT

HERE = Path(__file__).resolve().parent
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

    def browse(self, module: str, request: Any) -> Any:
        """What the `run` of a module in web/ returns in Chromium."""
        (self.folder / "request.json").write_text(json.dumps(request, default=lambda array: array.tolist()))
        return json.loads(self.call("node", HERE / "web/browser.mjs", module))

    def godot_3(self, script: str) -> str:
        """Imports the kit in out/, and returns what a script of godot/ prints."""
        project = self.folder / "out/godot3"
        shutil.copytree(HERE / "godot", project / "addons/quit")
        (project / "addons/quit/plugin.cfg").write_text(
            '[plugin]\nname="quit"\ndescription=""\nauthor=""\nversion="1"\nscript="quit.gd"\n')
        (project / "project.godot").write_text('config_version=4\n[editor_plugins]\nenabled=PoolStringArray("quit")\n')
        godot = ("env", f"HOME={self.folder}", "timeout", 120, "xvfb-run", "-a", "godot3", "--audio-driver", "Dummy",
                 "--path", project)
        # The editor's own threads sometimes crash as it quits, so it is judged by what it imported.
        editor = self.call("sh", "-c", '"$@" 2>&1 || true', "-", *godot, "-e")
        self.assertIn("All imported.", editor)
        said = self.call("sh", "-c", '"$@" 2>&1', "-", *godot, "-s", f"addons/quit/{script}")
        self.assertNotRegex(said, "SCRIPT ERROR|SHADER ERROR")
        return said

    def collapse(self, kind: str, pieces: int, *flags: object) -> Bake:
        """A benchmark scene, baked into out/."""
        self.call(sys.executable, ROOT / "tests/bench/make_scene.py", kind, pieces, "scene.obj")
        self.vatbake("collapse", "scene.obj", "-o", "out", *flags)
        self.vatbake("verify", "out")
        return Bake(self.folder / "out")
