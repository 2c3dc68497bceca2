"""`vatbake tune`: its guards, and its care for the job file. Each test talks only to the server that it starts."""
import http.client
import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path
from typing import Any

from harness import HERE, ROOT, OutsideTest
from tuning import Tune

JOB = '''# The wall of the yard.
kind = "collapse"
input = "wall.glb"
output = "out"  # beside the job
import.exclude = ["ball"]
frames = 40

[physics]
gravity_scale = 1  # heavy
'''


class Tuning(OutsideTest):
    def setUp(self) -> None:
        super().setUp()
        for name in ("flag", "wall", "warrior"):
            shutil.copy(ROOT / f"samples/{name}/{name}.glb", self.folder)
        self.job = self.folder / "job.toml"
        self.job.write_text(JOB)

    def start(self, *arguments: object) -> Tune:
        tune = Tune(os.environ["VATBAKE"], self.folder, *arguments or ["job.toml"])
        self.addCleanup(tune.stop)
        return tune

    def files(self) -> set[str]:
        return {path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*") if path.is_file()}


class Guards(Tuning):
    def test_it_listens_on_loopback_only_and_keeps_its_port_to_itself(self) -> None:
        tune = self.start()
        listening = [line.split()[1] for name in ("tcp", "tcp6") if (table := Path("/proc/net") / name).exists()
                     for line in table.read_text().splitlines()
                     if re.match(rf"\s*\d+: \w+:{tune.port:04X} \S+ 0A", line)]
        self.assertEqual(listening, [f"0100007F:{tune.port:04X}"])
        second = subprocess.run([os.environ["VATBAKE"], "tune", self.job, "--port", str(tune.port)],
                                capture_output=True, text=True, timeout=20)
        self.assertEqual(second.returncode, 4)
        self.assertIn("Cannot listen", second.stderr)
        self.assertNotEqual(self.start().token, tune.token)

    def test_every_request_needs_the_token_our_host_and_our_origin(self) -> None:
        tune = self.start()
        own = f"127.0.0.1:{tune.port}"
        for method, path, body in (("GET", "/", None), ("GET", "/state", None), ("POST", "/act", b'{"action":"undo"}')):
            self.assertEqual(tune.send(method, path, body, {"Origin": f"http://{own}"})[0], 200)
            for token in ("", tune.token[:-1], tune.token + "0", "0" * 32):
                self.assertEqual(tune.send(method, path, body, token=token)[0], 403)
            for headers in ({"Host": f"site.test:{tune.port}"}, {"Host": "127.0.0.1"}, {"Origin": "http://site.test"},
                            {"Origin": "null"}, {"Origin": f"http://{own}.site.test"}):
                self.assertEqual(tune.send(method, path, body, headers)[0], 403, headers)

    def test_it_serves_no_file(self) -> None:
        tune = self.start()
        for path in ("/job.toml", "/wall.glb", "/../job.toml", f"/{self.job}", "/scene"):
            self.assertEqual(tune.send("GET", path)[0], 404, path)

    def test_the_page_cannot_change_a_path(self) -> None:
        tune = self.start()
        before = self.files()
        for key, text in (("input", "warrior.glb"), ("output", "other"), ("output", None), ("name", "x"),
                          ("lock", "out"), ("inside.image", "a.png"), ("colliders.files", '["warrior.glb"]'),
                          ("cut", '[{mesh = "warrior.glb"}]'), ("extends", "other.toml"), ("kind", "pack"),
                          ("inside", '{image = "a.png"}'), ("blast", '[{"x = 1}]\\noutput" = "b"}]')):
            self.assertIn("error", tune.set(key, text), key)
        tune.set("inside.material", 'a"\noutput = "other')
        tune.act("save")
        tune.settled()
        self.assertEqual({name.split("/")[0] for name in self.files() - before}, {"out"})

    def test_no_setting_that_takes_a_path_can_be_changed(self) -> None:
        for kind in ("collapse", "fracture", "pack", "bones", "cloth"):
            rows = self.start("warrior.glb", "--kind", kind).state()["panel"]["rows"]
            paths = [row for row in rows if "a path" in row["allowed"]]
            self.assertGreater(len(paths), 2)
            self.assertEqual([row["key"] for row in paths if not row["fixed"]], [])

    def test_oversized_and_malformed_requests_are_refused(self) -> None:
        tune = self.start()
        self.assertEqual(tune.send("POST", "/act", None, {"Content-Length": str(1 << 30)})[0], 413)
        for headers in ({"Transfer-Encoding": "chunked"}, {"Content-Encoding": "gzip"}):
            self.assertEqual(tune.send("POST", "/act", None, headers)[0], 411)
        for body in (b"{", b"[]", b'{"action": "set", "changes": 3}', b'{"action": "fly"}', b"[" * 100_000):
            self.assertEqual(tune.send("POST", "/act", body)[0], 400)
        try:
            self.assertEqual(tune.send("GET", "/" + "a" * 20_000)[0], 414)
        except (ConnectionError, http.client.HTTPException):
            pass  # it may hang up before it has read it all
        self.assertIsNone(tune.settled()["failure"])


class Session(Tuning):
    def test_a_change_runs_only_the_stages_after_it_and_writes_nothing(self) -> None:
        before = self.files()
        tune = self.start()
        tune.set("pieces", "200")
        tune.settled()
        tune.set("inside.color", "[1, 0, 0]")
        self.assertEqual(list(tune.settled()["report"]["stages"]), ["dress", "encode"])
        tune.set("physics.friction", "0.2")
        self.assertEqual(list(tune.settled()["report"]["stages"]),
                         ["simulate", "chips", "finish", "events", "encode"])
        self.assertEqual((self.files(), self.job.read_text()), (before, JOB))

    def test_a_change_cancels_the_bake_in_hand_and_a_failure_leaves_the_last_take(self) -> None:
        tune = self.start()
        tune.settled()
        tune.act("set", changes=[["frames", "9000"], ["physics.substeps", "200"]])  # hours of work
        tune.act("set", changes=[["frames", "10"], ["physics.substeps", None]])
        self.assertEqual([take["label"] for take in tune.settled()["takes"]], ["as opened", "frames = 10"])
        tune.set("import.include", "nothing")
        state = tune.settled()
        self.assertEqual((state["failure"]["key"], state["take"]), ("import.include", 2))

    def test_an_edit_on_disk_is_picked_up_and_never_overwritten_unasked(self) -> None:
        tune = self.start()
        tune.settled()
        self.job.write_text(JOB.replace("40", "30"))
        tune.until(lambda state: state["take"] == 2)
        tune.set("seed", "2")
        theirs = JOB.replace("40", "20")
        self.job.write_text(theirs)
        self.assertIn("changed on disk", tune.act("save")["error"])
        state = tune.settled()
        self.assertTrue(state["conflict"])
        self.job.write_text(theirs + "# more\n")
        self.assertIn("error", tune.act("save", over=state["disk"]))
        self.assertEqual(self.job.read_text(), theirs + "# more\n")
        self.assertEqual(tune.act("save", over=tune.settled()["disk"]), {})
        self.assertEqual(self.job.read_text(), JOB.replace("40\n", "30\nseed = 2\n"))

    def test_a_job_that_is_spoilt_on_disk_and_a_model_that_is_saved_again_are_picked_up(self) -> None:
        tune = self.start()
        tune.settled()
        self.job.write_text(JOB + "oops\n")
        self.assertIn("not valid TOML", tune.until(lambda state: state["failure"])["failure"]["message"])
        self.job.write_text(JOB)
        tune.until(lambda state: not state["failure"])
        shutil.copy(ROOT / "samples/gate/gate.glb", self.folder / "wall.glb")
        self.assertIn("read", tune.until(lambda state: state["take"] == 2)["report"]["stages"])

    def test_every_kind_shows_and_then_saves_what_the_shell_bakes(self) -> None:
        kinds: list[Any] = [("collapse", "wall", "frames", "20"), ("fracture", "wall", "pieces", "180"),
                            ("pack", "warrior", "clips", "idle"), ("bones", "warrior", "chains", "ponytail_1"),
                            ("cloth", "flag", "frames", "4")]
        for kind, model, key, text in kinds:
            with self.subTest(kind=kind):
                tune = self.start(f"{model}.glb", "--kind", kind)
                tune.act("set", changes=[[key, text], *[["clips", "idle"]] * (kind == "bones")])
                state = tune.settled()
                self.assertIsNone(state["failure"])
                self.assertTrue(json.loads(tune.send("GET", f"/scene?take={state['take']}")[1])["mesh"]["parts"])
                before = self.files()
                tune.act("save")
                tune.settled()
                saved = {name: (self.folder / name).read_bytes() for name in self.files() - before - {f"{model}.toml"}}
                self.assertTrue(saved)
                for name in saved:
                    (self.folder / name).unlink()
                self.vatbake(kind, "--job", f"{model}.toml")
                self.assertEqual({name: (self.folder / name).read_bytes() for name in saved}, saved)
                tune.stop()
                (self.folder / f"{model}.toml").unlink()

    def test_a_whole_round_in_the_browser(self) -> None:
        tune = self.start()
        self.call("node", HERE / "web/tune_round.mjs", tune.address)
        tune.settled()
        text = self.job.read_text()
        self.assertEqual([line for line in text.splitlines() if line in JOB.splitlines() and line],
                         [line for line in JOB.splitlines() if line and "gravity_scale" not in line])
        self.assertIn("gravity_scale = 1.5  # heavy", text)
        self.assertIn('lock = "out/takes/take_1"', text)
        self.vatbake("collapse", "--job", "job.toml", "-o", "shell")
        for path in (self.folder / "shell").iterdir():
            self.assertEqual(path.read_bytes(), (self.folder / "out" / path.name).read_bytes(), path.name)


if __name__ == "__main__":
    unittest.main()
