"""Makes docs/images by running the commands that the guide shows. usage: pictures.py VATBAKE [NAME]...

To add a picture, put `![What it shows](../images/NAME.png)` on a guide page. The page's commands run in order,
among the samples, until one has written NAME.png, or NAME.html to take a screenshot of. The picture of `vatbake tune`
is a screenshot of its page.
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DOCS = Path(__file__).resolve().parent
PICTURE = re.compile(r"^!\[.+\]\(\.\./images/([\w-]+)\.png\)$", re.MULTILINE)
# An indented command, or a block of TOML, which may start with its file's name.
STEP = re.compile(r"^    (vatbake .*?)$|^```toml\n(?:# (\S+\.toml)\n)?(.*?)^```", re.MULTILINE | re.DOTALL)


def commands_of(page: Path, folder: Path) -> Iterator[str]:
    """Fills the folder as the tutorial does, and writes the page's job files there as it comes to them.

    TOML with no file name is a part of a collapse job, and gives a command that tries it on a sample.
    """
    (folder / "jobs").mkdir(parents=True)
    for sample in DOCS.parent.glob("samples/*/*"):
        if sample.suffix in (".glb", ".toml", ".csv"):
            shutil.copy(sample, folder)
    for command, name, job in STEP.findall(page.read_text()):
        if job:
            (folder / (name or "part.toml")).write_text(job)
        if not name:
            yield command or "vatbake collapse wall.glb --job part.toml -o part"


@contextmanager
def serving(command: str, folder: Path) -> Iterator[str]:
    """Runs a `vatbake tune` command, which would never end, and gives its address."""
    with subprocess.Popen(f"exec {command.partition('#')[0]} --no-browser", shell=True, cwd=folder,
                          stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(line for line in server.stdout or [] if line.startswith("http")).strip()
        finally:
            server.terminate()


def make_picture(page: Path, name: str, folder: Path) -> None:
    picture, web_page = folder / f"{name}.png", folder / f"{name}.html"
    for command in commands_of(page, folder):
        if command.startswith("vatbake tune"):
            with serving(command, folder) as address:
                subprocess.run(["node", DOCS / "screenshot.mjs", address, picture], check=True)
        elif (done := subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)).returncode != 0:
            sys.exit(f"{page}: {command}\n{done.stderr}")
        if web_page.exists():
            subprocess.run(["node", DOCS / "screenshot.mjs", web_page.as_uri(), picture], check=True)
        if picture.exists():
            # A palette of 256 colours makes the file about a quarter of the size.
            subprocess.run(["pngquant", "--force", "--strip", "--output", DOCS / "images" / picture.name, picture],
                           check=True)
            return
    sys.exit(f"{page}: no command writes {picture.name} or {web_page.name}.")


def main() -> None:
    os.environ["PATH"] = f"{Path(sys.argv[1]).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    os.environ["OMP_NUM_THREADS"] = "1"  # so that pngquant's palette cannot depend on the number of cores
    for page in sorted(DOCS.glob("guide/*.md")):
        for name in PICTURE.findall(page.read_text()):
            if name not in (sys.argv[2:] or [name]):
                continue
            with tempfile.TemporaryDirectory(prefix="vatbake-docs-") as folder:
                make_picture(page, name, Path(folder))


if __name__ == "__main__":
    main()
