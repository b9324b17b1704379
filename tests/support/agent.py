"""Runs the installed commands, as an agent does."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support import PATIENCE_SECONDS, until
from tests.support.reviewer import Reviewer

BIN = Path(sys.executable).parent

# Lasts, and runs its command through a short-lived shell, as a harness does.
HARNESS = "import subprocess, sys; subprocess.Popen(sys.argv[1], shell=True); sys.stdin.read()"


def result_of(process):
    out, err = process.communicate(timeout=PATIENCE_SECONDS)
    assert "Traceback" not in (err or ""), err
    return json.loads(out)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Agent:
    def __init__(self, folder, state_dir):
        self.folder = Path(folder)
        self.state_dir = Path(state_dir)
        self.command = [str(BIN / "plancanvas")]
        self.env = {"PLANCANVAS_STATE_DIR": str(state_dir), "PLANCANVAS_PORT": "0"}
        self._started = []

    def spawn(self, command, env=None, **options):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.folder}
        command, env = [str(word) for word in command], os.environ | self.env | (env or {})
        self._started.append(subprocess.Popen(command, env=env, encoding="utf-8", **streams | options))
        return self._started[-1]

    def start(self, *words, **options):
        return self.spawn([*self.command, *words], **options)

    def output(self, *words, stdin="", exits=0, **options):
        process = self.start(*words, **options)
        out, err = process.communicate(stdin, timeout=PATIENCE_SECONDS)
        self._started.remove(process)
        assert "Traceback" not in err, err
        assert exits in (None, process.returncode), out + err
        return out

    def run(self, *words, **options):
        return json.loads(self.output(*words, **options))

    def refused(self, *words, **options):
        failure = self.run(*words, exits=1, **options)
        assert list(failure) == ["error", "code", "next_step"]
        assert "{cli}" not in failure["next_step"]
        return failure

    def write(self, text="# Plan\n\nFirst step.\n\nSecond step.\n", name="plan.md"):
        plan = self.folder / name
        plan.parent.mkdir(parents=True, exist_ok=True)
        plan.write_bytes(text if isinstance(text, bytes) else text.encode())
        return plan

    def open(self, *text, **name):
        """Writes a plan and opens it. Returns its path, and the person who holds its URL."""
        plan = self.write(*text, **name)
        return plan, Reviewer(self.run("open", plan, "--no-open")["url"])

    def session(self, plan):
        sessions = self.run("status").get("sessions", [])
        return next((session for session in sessions if session["file"] == str(plan)), {})

    def listen(self, plan, *words, **options):
        """An `await` that is parked."""
        process = self.start("await", plan, *words, **options)
        self.until_listening(plan)
        return process

    def until_listening(self, plan):
        until(lambda: self.session(plan).get("presence") == "listening")

    def items(self, plan, *words):
        return self.run("await", plan, *words)["items"]

    def daemon(self):
        return psutil.Process(self.run("status")["pid"])

    def daemons(self):
        """Every live daemon of this state folder, whether it answers or not."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                is_daemon = "plancanvas.daemon" in process.cmdline()
                if is_daemon and process.environ().get("PLANCANVAS_STATE_DIR") == str(self.state_dir):
                    found.append(process)
        return found

    def kill_daemon(self):
        daemon = self.daemon()
        daemon.kill()
        until(lambda: is_gone(daemon))
        return daemon

    def close(self):
        # The commands first, or a parked `await` would start another daemon.
        for process in self._started:
            with suppress(psutil.Error):
                for child in psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []:
                    child.kill()
            process.kill()
            process.wait()
            for stream in filter(None, (process.stdin, process.stdout, process.stderr)):
                with suppress(OSError):
                    stream.close()
        for daemon in self.daemons():
            with suppress(psutil.Error):
                daemon.kill()
            until(lambda daemon=daemon: is_gone(daemon))
