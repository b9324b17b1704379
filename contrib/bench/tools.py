"""The two tools behind one interface, each installed in a scratch folder and given its own state."""

import json
import os
import re
import shutil
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from markdown_it import MarkdownIt

from tests.support import ROOT, until
from tests.support.agent import is_gone

LAVISH = "lavish-axi@0.1.71"


def install(scratch: Path) -> None:
    """As a user would: not editable, and with compiled byte code."""
    quiet = {"check": True, "stdout": subprocess.DEVNULL}
    if not (scratch / "environment").exists():
        subprocess.run([sys.executable, "-m", "venv", scratch / "environment"], **quiet)
    subprocess.run([scratch / "environment/bin/pip", "install", "--quiet", ROOT], **quiet)


def install_lavish(scratch: Path) -> None:
    if int(subprocess.check_output(["node", "--version"], text=True)[1:].partition(".")[0]) < 22:
        sys.exit("lavish-axi needs Node 22 or newer on PATH.")
    if not (scratch / "node_modules").exists():
        subprocess.run(["npm", "install", "--prefix", scratch, LAVISH], check=True, stdout=subprocess.DEVNULL)


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def alternating(rounds: int, **measures: Callable[[], float]) -> dict[str, float]:
    """The median of each, after one round that is not counted."""
    samples = [{name: measure() for name, measure in measures.items()} for _ in range(rounds + 1)][1:]
    return {name: statistics.median(sample[name] for sample in samples) for name in measures}


class Tool:
    program: Path
    wait: str
    message_box: str
    send_button: str
    cover: str

    def __init__(self, folder: Path, settings: dict[str, str]) -> None:
        self.folder = folder
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        own = {name: value.format(state=folder / "state", port=self.port) for name, value in settings.items()}
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"} | own

    def spawn(self, *command: object) -> subprocess.Popen[str]:
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        return subprocess.Popen([*map(str, command)], cwd=self.folder, env=self.env, text=True, **streams)

    def start(self, *words: object) -> subprocess.Popen[str]:
        return self.spawn(self.program, *words)

    def run(self, *words: object, stdin: str = "") -> str:
        process = self.start(*words)
        output = process.communicate(stdin)[0]
        if process.returncode:
            raise RuntimeError(output)
        return output

    def daemon(self) -> psutil.Process | None:
        listening = (each for each in psutil.net_connections("tcp") if each.status == "LISTEN")
        return next((psutil.Process(each.pid) for each in listening if each.laddr.port == self.port), None)

    def mebibytes(self) -> float:
        daemon = self.daemon()
        return sum(each.memory_info().rss for each in (daemon, *daemon.children(recursive=True))) / 2**20

    def stop(self) -> None:
        if daemon := self.daemon():
            self.run("stop")
            until(lambda: is_gone(daemon))


class Ours(Tool):
    wait, message_box, send_button, cover = "await", "#message textarea", "#message .primary", "#placeholder"

    def __init__(self, scratch: Path, name: str = "ours") -> None:
        super().__init__(scratch / name, {"PLANCANVAS_STATE_DIR": "{state}", "PLANCANVAS_PORT": "{port}"})
        self.program = scratch / "environment/bin/plancanvas"
        self.python = scratch / "environment/bin/python"

    def prepare(self, name: str, markdown: str) -> tuple[Path, str]:
        """Where the plan goes, and what is written there."""
        return self.folder / f"{name}.md", markdown

    def open(self, plan: Path) -> str:
        return json.loads(self.run("open", plan, "--no-open"))["url"]

    def floor(self) -> None:
        subprocess.run([self.python, "-c", "import socket, json, argparse"], env=self.env, capture_output=True)


class Lavish(Tool):
    wait, message_box, send_button, cover = "poll", "#chatInput", "#send", "#layoutGateOverlay"

    def __init__(self, scratch: Path) -> None:
        settings = {"TELEMETRY": "0", "NO_OPEN": "1", "HOST": "127.0.0.1", "PORT": "{port}", "STATE_DIR": "{state}"}
        super().__init__(scratch / "lavish", {f"LAVISH_AXI_{name}": value for name, value in settings.items()})
        self.program = scratch / "node_modules/.bin/lavish-axi"

    def prepare(self, name: str, markdown: str) -> tuple[Path, str]:
        body = MarkdownIt().enable("table").render(markdown)
        return self.folder / f"{name}.html", f'<!doctype html><html><head><meta charset="utf-8"></head><body>{body}'

    def open(self, plan: Path) -> str:
        return re.search(r'http://127\.0\.0\.1:\d+/[^\s"]+', self.run(plan))[0]
