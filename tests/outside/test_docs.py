"""The manual's commands run, its job files are read, its links lead somewhere, and its guide has pictures."""
import os
import re
import shutil
import unittest
from pathlib import Path

from harness import OutsideTest
from pictures import PICTURE, commands_of, serving
from timing import ROOT

GUIDE = sorted(ROOT.glob("docs/guide/*.md"))
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
LARGEST_PICTURE = 200_000  # bytes; every version of a picture stays in the history


def links_in(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each relative link or picture."""
    text = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    return [((page.parent / (name or page.name)).resolve(), anchor)
            for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text)]


class Docs(OutsideTest):
    def test_every_command_runs(self) -> None:
        top, count = self.folder, 0
        path = f"PATH={Path(os.environ['VATBAKE']).parent}:{os.environ['PATH']}"
        for page in PAGES:
            self.folder = top / page.relative_to(ROOT)
            for command in commands_of(page, self.folder):
                with self.subTest(page=page.name, command=command):
                    if command.startswith("vatbake tune"):
                        with serving(f"env '{path}' {command}", self.folder) as address:
                            self.assertIn("token=", address)
                    else:
                        self.call("env", path, "sh", "-c", command)
                    count += 1
        self.assertGreater(count, 60)

    def test_every_sample_bakes_with_no_warning(self) -> None:
        shutil.copytree(ROOT / "samples", self.folder / "samples", ignore=shutil.ignore_patterns("out"))
        jobs = self.vatbake("run", "samples")["jobs"]
        self.assertEqual(len(jobs), len(list(ROOT.glob("samples/*/*.toml"))))
        self.assertEqual([note for job in jobs for note in job["notes"] if note["level"] == "warning"], [])
        self.vatbake("verify", *(name for job in jobs for name in job["files"] if name.endswith(".vat.json")))

    def test_every_link_leads_to_a_file_and_a_heading(self) -> None:
        for page in PAGES:
            for target, anchor in links_in(page):
                self.assertTrue(target.exists(), (page.name, target))
                if anchor:
                    headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                    self.assertIn(anchor, [heading.replace(" ", "-") for heading in headings], page.name)

    def test_the_readme_lists_every_page(self) -> None:
        self.assertEqual(set(PAGES[1:]) - {target for target, _ in links_in(PAGES[0])}, set())

    def test_every_guide_page_opens_with_a_picture_and_the_command_that_made_it(self) -> None:
        self.assertTrue(GUIDE)
        for page in GUIDE:
            with self.subTest(page=page.name):
                opening = page.read_text().split("\n## ")[0]
                names = PICTURE.findall(opening.split("\n\n")[1])
                self.assertTrue(names, "Put a picture under the title, as docs/pictures.py describes.")
                self.assertRegex(opening, rf"\n    vatbake (tune |.* -o {names[0]}\.(png|html)\b)")

    def test_every_picture_is_small_and_made_by_one_guide_page(self) -> None:
        pictures = list(ROOT.glob("docs/images/*"))
        self.assertCountEqual([picture.stem for picture in pictures],
                              [name for page in GUIDE for name in PICTURE.findall(page.read_text())])
        for picture in pictures:
            self.assertLess(picture.stat().st_size, LARGEST_PICTURE, picture.name)


if __name__ == "__main__":
    unittest.main()
