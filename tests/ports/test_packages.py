"""Each system's package works with nothing else, and all give the same bytes. Use ./dev test --ports."""
import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
import urllib.error
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
QEMU = ("qemu-aarch64-static", "-cpu", "cortex-a72")


def call(folder: Path, *command: object) -> str:
    # Files, as Wine's servers would hold a pipe open.
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        code = subprocess.call([str(word) for word in command], cwd=folder, stdout=out, stderr=err, timeout=3000)
        out.seek(0)
        err.seek(0)
        assert code == 0, f"{command}\n{out.read()}\n{err.read()}"
        return out.read()


def hashes(folder: Path) -> dict[str, str]:
    return {str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest()
            for path in folder.rglob("*") if path.is_file() and path.suffix != ".stamp"}


class Package:
    """The newest package for a system, unpacked. Its commands run in its copy of the samples."""

    def __init__(self, ending: str, scratch: Path) -> None:
        archive = max(ROOT.glob(f"build/packages/vatbake-*-{ending}"), key=os.path.getmtime)
        shutil.unpack_archive(archive, scratch / ending)
        (self.top,) = (scratch / ending).iterdir()
        (self.samples,) = self.top.rglob("samples")
        self.command: tuple[object, ...]
        if "windows" in ending:
            self.command = ("wine", self.top / "vatbake.exe")
        elif "aarch64" in ending:
            self.command = (*QEMU, self.top / "bin/vatbake")
        else:  # the package is the whole root: no libraries, no /proc, no /dev and no /tmp
            self.command = ("unshare", "--root", self.top, "--wd", "/share/doc/vatbake/samples", "/bin/vatbake")

    def run(self, *arguments: object) -> Any:
        return json.loads(call(self.samples, *self.command, *arguments, "--json"))

    @contextmanager
    def started(self, *arguments: object) -> Iterator[subprocess.Popen[str]]:
        with subprocess.Popen([str(word) for word in (*self.command, *arguments)], cwd=self.samples, text=True,
                              stdout=subprocess.PIPE, start_new_session=True,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
            try:
                yield process
            finally:
                process.kill()


class Packages(unittest.TestCase):
    scratch: Path
    linux: Package
    jobs: list[Any]
    expected: dict[str, str]

    @classmethod
    def setUpClass(cls) -> None:
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="vatbake-test-")))
        cls.linux = Package("linux-x86_64.tar.gz", cls.scratch / "first")
        cls.jobs = cls.linux.run("run", ".")["jobs"]
        cls.expected = hashes(cls.linux.samples)

    def unpack(self, ending: str) -> Package:
        return Package(ending, self.scratch / self.id())

    def verify_samples(self, package: Package) -> None:
        manifests = [name for job in self.jobs for name in job["files"] if name.endswith(".vat.json")]
        names = [name.removeprefix("/share/doc/vatbake/samples/") for name in manifests]
        self.assertEqual(len(package.run("verify", *names)["bakes"]), len(manifests))

    def assert_same_bytes(self, package: Package) -> None:
        self.assertEqual({name for name, _ in hashes(package.samples).items() ^ self.expected.items()}, set())

    def test_linux_bakes_every_sample_in_an_empty_root(self) -> None:
        self.assertEqual([job["status"] for job in self.jobs], ["baked"] * len(list(ROOT.glob("samples/*/*.toml"))))
        self.verify_samples(self.linux)

    def test_windows_gives_the_same_bytes(self) -> None:
        windows = self.unpack("windows-x86_64.zip")
        self.assertEqual(windows.run("run", ".")["baked"], len(self.jobs))
        self.verify_samples(windows)
        self.assert_same_bytes(windows)

    def test_arm_gives_the_same_bytes(self) -> None:
        arm = self.unpack("linux-aarch64.tar.gz")
        with ThreadPoolExecutor(os.cpu_count()) as pool:  # qemu cannot start the children of `run`
            list(pool.map(lambda job: arm.run(job["kind"], "--job", job["file"], "--threads", 1), self.jobs))
        self.verify_samples(arm)
        self.assert_same_bytes(arm)

    def test_arm_bakes_the_demo_on_its_vector_path(self) -> None:
        program, log = ROOT / "build-arm/vatbake", self.scratch / "code.log"  # this copy has its functions' names
        call(self.scratch, *QEMU, "-d", "in_asm", "-D", log, program, "collapse", "--job",
             ROOT / "samples/watchtower/felled.toml", "-o", "demo")
        call(self.scratch, *QEMU, program, "verify", "demo")
        paths_run = re.findall(r"^IN: _ZN7vatbake3sim\d+N_([A-Z]+)", log.read_text(), re.MULTILINE)
        self.assertEqual(set(paths_run), {"NEON"})

    def test_windows_takes_what_linux_baked_as_up_to_date(self) -> None:
        windows = self.unpack("windows-x86_64.zip")
        shutil.copytree(self.linux.samples, windows.samples, dirs_exist_ok=True)
        self.assertEqual(windows.run("run", ".")["skipped"], len(self.jobs))

    def test_each_has_the_manual_and_the_licences_and_needs_no_library(self) -> None:
        windows, arm = self.unpack("windows-x86_64.zip"), self.unpack("linux-aarch64.tar.gz")
        for package in (windows, arm, self.linux):
            for name in ("README.md", "docs/guide/tutorial.md", "licences/libbullet.txt", "licences/musl.txt"):
                self.assertTrue((package.samples.parent / name).exists(), name)
        for package in (arm, self.linux):
            self.assertIn("statically linked", call(package.top, "file", "bin/vatbake"))
        imports = re.findall(r"DLL Name: (\w+)", call(windows.top, "x86_64-w64-mingw32-objdump", "-p", "vatbake.exe"))
        self.assertIn("KERNEL32", imports)
        self.assertLessEqual({name.lower() for name in imports},
                             {"advapi32", "kernel32", "msvcrt", "shell32", "user32", "ws2_32"})

    def test_tune_serves_its_page_only_with_the_token(self) -> None:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for ending in ("windows-x86_64.zip", "linux-x86_64.tar.gz"):
            with self.subTest(ending), self.unpack(ending).started("tune", "wall/wall.toml", "--no-browser") as tune:
                address = next(line for line in tune.stdout or [] if line.startswith("http")).strip()
                self.assertIn(b"<canvas", direct.open(address, timeout=60).read())
                with self.assertRaisesRegex(urllib.error.HTTPError, "403"):
                    direct.open(address.partition("?")[0], timeout=60)

    def test_ctrl_c_on_windows_waits_for_the_files(self) -> None:
        windows = self.unpack("windows-x86_64.zip")
        out = windows.samples / "out"
        with windows.started("pack", "hound/hound.glb", "--mode", "vertex", "--fps", 1000, "-o", "out", "-q") as bake:
            while not list(out.glob("*-1.part")):
                self.assertIsNone(bake.poll(), "It was done before it could be stopped.")
                time.sleep(0.0005)
            bake.send_signal(signal.SIGINT)  # which Wine turns into Ctrl-C
            bake.wait(60)
        self.assertEqual(list(out.glob(".vatbake*")), [])
        windows.run("verify", "out")


if __name__ == "__main__":
    unittest.main()
