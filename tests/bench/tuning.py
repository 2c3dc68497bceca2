"""Starts `vatbake tune`, and talks to it as its page does."""
import http.client
import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit


class Tune:
    def __init__(self, vatbake: object, folder: Path, *arguments: object) -> None:
        self.process = subprocess.Popen([str(word) for word in (vatbake, "tune", "--no-browser", *arguments)],
                                        cwd=folder, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.address = next(line for line in self.process.stdout if line.startswith("http")).strip()
        self.port = urlsplit(self.address).port or 0
        self.token = self.address.partition("token=")[2]

    def stop(self) -> None:
        if self.process.poll() is None:
            self.process.terminate()
            self.process.communicate()

    def send(self, method: str, path: str, body: bytes | None = None, headers: dict[str, str] | None = None,
             token: str | None = None) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            query = f"{'&' if '?' in path else '?'}token={self.token if token is None else token}"
            connection.request(method, path + query, body, headers or {})
            answer = connection.getresponse()
            return answer.status, answer.read()
        finally:
            connection.close()

    def act(self, action: str, **more: object) -> Any:
        return json.loads(self.send("POST", "/act", json.dumps({"action": action, **more}).encode())[1])

    def set(self, key: str, text: str | None) -> Any:
        return self.act("set", changes=[[key, text]])

    def state(self, known: int = 0) -> Any:
        return json.loads(self.send("GET", f"/state?known={known}")[1])

    def until(self, test: Callable[[Any], object]) -> Any:
        state, deadline = self.state(), time.monotonic() + 120
        while not test(state):
            assert time.monotonic() < deadline, f"It never came to that: {state['failure']}"
            state = self.state(state["revision"])
        return state

    def settled(self) -> Any:
        return self.until(lambda state: not state["busy"])
