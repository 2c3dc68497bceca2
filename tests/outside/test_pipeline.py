"""vatbake among other processes: batches that are shot at, build tools, and the shell."""
import json
import os
import shutil
import signal
import subprocess
import sys
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

from harness import OutsideTest
from timing import ROOT

VATBAKE = os.environ["VATBAKE"]
ENDLESS = "frames = 16000\nphysics.substeps = 500\nsweep.direction = 'all'\nfloor.kind = 'none'"


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.01)


def child_for(parent: int, job: str) -> int:
    for child in Path(f"/proc/{parent}/task/{parent}/children").read_text().split():
        try:
            if job.encode() in Path(f"/proc/{child}/cmdline").read_bytes():
                return int(child)
        except OSError:
            pass
    return 0


class Pipeline(OutsideTest):
    def setUp(self) -> None:
        super().setUp()
        self.call(sys.executable, ROOT / "tests/bench/make_scene.py", "tower", 10, "tower.obj")
        (self.folder / "jobs").mkdir()

    def job(self, name: str, lines: str = "frames = 5", model: str = "tower.obj") -> None:
        (self.folder / f"jobs/{name}.toml").write_text(
            f"kind = 'collapse'\ninput = '../{model}'\noutput = '../out/{name}'\n{lines}\n")

    def start(self, *arguments: object) -> subprocess.Popen[str]:
        process = subprocess.Popen([VATBAKE, *map(str, arguments)], cwd=self.folder, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def test_of_200_jobs_only_the_three_broken_fail_and_only_they_run_again(self) -> None:
        for i in range(197):
            self.job(f"good_{i}")
        self.job("crash", ENDLESS)
        self.job("hang", ENDLESS + "\ntimeout = 1")
        self.job("in<valid>", "framz = 3")
        for baked, fatal in ((197, signal.SIGSEGV), (0, signal.SIGKILL)):
            batch = self.start("run", "jobs", "-j", 3, "--report", "r.json", "--junit", "r.xml")
            wait_for(lambda: child_for(batch.pid, "crash.toml"))
            os.kill(child_for(batch.pid, "crash.toml"), fatal)
            table = batch.communicate()[0]
            self.assertEqual(batch.returncode, 1)
            self.assertIn(f"{baked} baked, {197 - baked} skipped, 3 failed", table)
            wanted = {"jobs/crash.toml": "crash", "jobs/hang.toml": "timeout", "jobs/in<valid>.toml": "invalid"}
            report = json.loads((self.folder / "r.json").read_text())
            self.assertEqual({job["name"]: job["failure"] for job in report["jobs"] if "failure" in job}, wanted)
            cases = ElementTree.parse(self.folder / "r.xml").findall("testsuite/testcase")
            self.assertEqual({case.get("name"): failure.get("type") for case in cases
                              for failure in case.findall("failure")}, wanted)
            self.assertEqual(len(cases), 200)
        self.assertEqual(len(self.vatbake("verify", *self.folder.glob("out/good*"))["bakes"]), 197)
        shards = [json.loads(self.start("run", "jobs", "--dry-run", "--json", "--shard", f"{i}/7").communicate()[0])
                  for i in range(1, 8)]
        self.assertCountEqual([job["name"] for shard in shards for job in shard["jobs"]],
                              [job["name"] for job in report["jobs"]])

    def test_a_job_over_its_memory_is_stopped(self) -> None:
        with (self.folder / "huge.obj").open("wb") as model:
            model.truncate(1 << 30)
        self.job("huge", model="huge.obj")
        self.job("small")
        report = json.loads(self.start("run", "jobs", "--max-memory", "100M", "--json").communicate()[0])
        self.assertEqual([job.get("failure") for job in report["jobs"]], ["memory", None])

    def test_a_crash_in_a_single_command_is_an_error_and_no_signal(self) -> None:
        self.job("a", ENDLESS)
        bake = self.start("collapse", "--job", "jobs/a.toml", "--json")
        wait_for((self.folder / "out/a").exists)
        bake.send_signal(signal.SIGSEGV)
        self.assertTrue(json.loads(bake.communicate()[0])["crashed"])
        self.assertEqual(bake.returncode, 3)

    def test_jobs_end_with_their_batch(self) -> None:
        self.job("a", ENDLESS)
        batch = self.start("run", "jobs")
        wait_for((self.folder / "out/a").exists)
        state = Path(f"/proc/{child_for(batch.pid, 'a.toml')}/cmdline")
        self.assertIn("a.toml", state.read_text())
        batch.kill()
        wait_for(lambda: not state.exists() or not state.read_bytes())

    def test_watch_bakes_what_changes_and_what_is_added(self) -> None:
        self.job("a")
        lines = self.start("run", "jobs", "--watch").stdout
        assert lines
        summaries = (line for line in lines if " failed." in line)
        self.assertIn("1 baked, 0 skipped", next(summaries))
        self.job("b")
        self.assertIn("1 baked, 1 skipped", next(summaries))
        self.call(sys.executable, ROOT / "tests/bench/make_scene.py", "tower", 12, "next.obj")
        (self.folder / "next.obj").rename(self.folder / "tower.obj")
        self.assertIn("2 baked, 0 skipped", next(summaries))

    def test_a_bake_that_is_stopped_at_any_step_or_raced_leaves_no_mix_that_verifies(self) -> None:
        def bake(seed: int, folder: str) -> list[str]:
            return f"collapse tower.obj --frames 9 --seed {seed} --gravity-scale {seed} -o {folder}".split()

        def contents(folder: str) -> dict[str, bytes]:
            return {path.name: path.read_bytes() for path in (self.folder / folder).glob("[!.]*")}

        for seed in (1, 2):
            self.vatbake(*bake(seed, f"whole{seed}"))
        wholes = [contents("whole1"), contents("whole2")]
        mixes = 0
        for name, step in ((name, step) for name in ("KILL", "INT") for step in range(1, 6)):
            shutil.copytree(self.folder / "whole1", self.folder / "out", dirs_exist_ok=True)
            stopped = subprocess.run(["strace", "-o", "trace", "-e", f"inject=/^rename:signal={name}:when={step}",
                                      VATBAKE, *bake(2, "out")], cwd=self.folder, capture_output=True)
            self.assertNotEqual(stopped.returncode, 0)
            is_whole = contents("out") in wholes
            self.assertEqual(self.start("verify", "out").wait(), 0 if is_whole else 1)
            self.assertTrue(is_whole or name == "KILL")
            mixes += not is_whole
        self.assertGreater(mixes, 0)
        for _ in range(10):
            self.assertEqual([racer.wait() for racer in [self.start(*bake(seed, "out")) for seed in (1, 2)]], [0, 0])
            self.assertIn(contents("out"), wholes)

    def test_ninja_rebakes_only_what_changed(self) -> None:
        self.call("cmake", "--install", Path(VATBAKE).parent, "--prefix", self.folder / "tools")
        shutil.copy(self.folder / "tower.obj", self.folder / "old tower 2.obj")
        self.job("a")
        self.job("b", model="old tower 2.obj")
        (self.folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.20)\nproject(game NONE)\nfind_package(vatbake REQUIRED)\n"
            "vatbake_add_bakes(props ALL JOBS jobs/a.toml jobs/b.toml)\n")
        self.call("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.folder}/tools")

        def steps() -> list[str]:
            return sorted(line[-6] for line in self.call("ninja", "-C", "build").splitlines() if "Baking" in line)

        self.assertEqual(steps(), ["a", "b"])
        self.assertEqual(steps(), [])
        self.call(sys.executable, ROOT / "tests/bench/make_scene.py", "tower", 12, "old tower 2.obj")
        self.assertEqual(steps(), ["b"])
        self.assertEqual(self.vatbake("verify", "out/b")["bakes"][0]["pieces"], 12)
        shutil.rmtree(self.folder / "out/a")
        self.assertEqual(steps(), ["a"])
        self.assertEqual(steps(), [])
        self.vatbake("verify", "out/a")

    def test_the_man_page_and_completion_work(self) -> None:
        for form in ("man", "bash"):
            (self.folder / form).write_text(self.vatbake("describe", form)["text"])
        self.assertEqual(self.call("sh", "-c", "groff -man -ww -z man 2>&1"), "")
        self.assertIn("--gravity-scale VALUE", self.call("groff", "-man", "-Tascii", "-P-cbou", "man"))
        for line, wanted in (("fr", "fracture"), ("run --dr", "--dry-run"), ("collapse a --floor gr", "ground"),
                             ("init bo", "bones"), ("collapse to", "")):
            words = ["vatbake", *line.split()]
            script = (f". ./bash; COMP_WORDS=(vatbake {line}); COMP_CWORD={len(words) - 1}; "
                      f"_vatbake vatbake {words[-1]} {words[-2]}; echo ${{COMPREPLY[*]}}")
            self.assertEqual(self.call("bash", "-c", script).strip(), wanted)

    def test_a_decimal_comma_locale_and_odd_paths_change_no_byte(self) -> None:
        self.call("localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8")
        german = ["env", f"LOCPATH={self.folder}", "LC_ALL=de_DE.UTF-8"]
        self.assertEqual(self.call(*german, "locale", "decimal_point"), ",\n")
        (self.folder / "Башня 塔").mkdir()
        shutil.copy(self.folder / "tower.obj", self.folder / "Башня 塔/TOWER.OBJ")
        self.job("plain", "name = 'a'\nphysics.gravity_scale = 0.75")
        self.job("Ünï 塔", "name = 'a'\nphysics.gravity_scale = 0.75", "Башня 塔\\TOWER.OBJ")
        (self.folder / "jobs/Ünï 塔.toml").rename(self.folder / "jobs/Ünï 塔.TOML")
        self.vatbake("run", "jobs/plain.toml")
        self.assertIn("1 baked, 1 skipped", self.call(*german, VATBAKE, "run", "jobs"))
        self.call("diff", "-r", "-x", "*.stamp", "out/plain", "out/Ünï 塔")


if __name__ == "__main__":
    unittest.main()
