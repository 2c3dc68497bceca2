"""The manual's commands run, its job files are read, and its links lead somewhere."""
import os
import re
import shutil
import unittest
from pathlib import Path

from harness import OutsideTest
from timing import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# An indented command, or a block of TOML, which may start with its file's name.
STEP = re.compile(r"^    (vatbake .*?)$|^```toml\n(?:# (\S+\.toml)\n)?(.*?)^```", re.MULTILINE | re.DOTALL)


class Docs(OutsideTest):
    def test_every_command_runs(self) -> None:
        top, count = self.folder, 0
        path = f"PATH={Path(os.environ['VATBAKE']).parent}:{os.environ['PATH']}"
        for page in PAGES:
            self.folder = top / page.stem
            (self.folder / "jobs").mkdir(parents=True)
            for model in ROOT.glob("samples/*/*.glb"):
                shutil.copy(model, self.folder)
            for command, name, job in STEP.findall(page.read_text()):
                with self.subTest(page=page.name, step=command or name or job):
                    if command:
                        self.call("env", path, "sh", "-c", command)
                        count += 1
                    else:
                        (self.folder / (name or "part.toml")).write_text(job)
                    if job and not name:
                        self.vatbake("collapse", "wall.glb", "--job", "part.toml", "-o", "part")
        self.assertGreater(count, 30)

    def test_every_sample_bakes_with_no_warning(self) -> None:
        shutil.copytree(ROOT / "samples", self.folder / "samples", ignore=shutil.ignore_patterns("out"))
        jobs = self.vatbake("run", "samples")["jobs"]
        self.assertEqual(len(jobs), len(list(ROOT.glob("samples/*/*.toml"))))
        self.assertEqual([note for job in jobs for note in job["notes"] if note["level"] == "warning"], [])
        self.vatbake("verify", *(name for job in jobs for name in job["files"] if name.endswith(".vat.json")))

    def test_every_link_leads_to_a_file_and_a_heading(self) -> None:
        for page in PAGES:
            for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / (name or page.name)
                self.assertTrue(target.exists(), (page.name, name))
                if anchor:
                    headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                    self.assertIn(anchor, [heading.replace(" ", "-") for heading in headings], page.name)


if __name__ == "__main__":
    unittest.main()
