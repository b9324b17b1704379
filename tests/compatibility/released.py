"""What a release stored and said, as `python -m contrib.record_release` keeps it in a folder beside this file."""

import fcntl
import io
import shutil
import subprocess
import tarfile
from contextlib import contextmanager
from pathlib import Path

from tests.support import ROOT
from tests.support.agent import Agent

RELEASES = {"format-1": "2e8b52c", "format-3": "90651ca"}
VERSIONS = {"format-1": "0.1.0", "format-3": "0.2.0"}
# A review's key comes from its path, so the state is made and read in one and the same place.
PLACE = Path("/tmp/plancanvas-compatibility")
PLANS = ("busy.md", "approved.md", "withdrawn.md", "departed.html", "ended.md")
# What format 1 had no way to store.
LATER_PLANS = ("spec", "moved.md", "edited.md", "half-read.md")


def unpack(commit, folder):
    """The package as it was. None where this checkout lacks that commit."""
    archive = subprocess.run(["git", "archive", commit, "plancanvas"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        return None
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder / "plancanvas"


@contextmanager
def in_place(recorded=None):
    """An agent in that place, which it has to itself."""
    with open(f"{PLACE}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shutil.rmtree(PLACE, ignore_errors=True)
        if recorded:
            shutil.copytree(recorded, PLACE)
        (PLACE / "project").mkdir(parents=True, exist_ok=True)
        agent = Agent(PLACE / "project", PLACE / "state")
        try:
            yield agent
        finally:
            agent.close()
            shutil.rmtree(PLACE)


def read_everything(agent, name):
    """Each command's result: first those that need no daemon, and last those that consume."""
    plans = PLANS if name == "format-1" else PLANS + LATER_PLANS
    commands = [["pending"], *(["check", plan] for plan in plans)]
    commands += [[name, plan] for plan in plans for name in ("history", "threads")]
    commands += [*(["export", plan, "--format", "json"] for plan in plans), ["status"]]
    commands += [["await", plan, "--timeout-ms", "0"] for plan in plans]
    commands += [["open", plan, "--no-open"] for plan in plans]
    commands += [["apply", "edited.md"], ["check", "edited.md"]] if "edited.md" in plans else []
    commands += [["typing", PLANS[0]], ["ask", PLANS[0], "More?"], ["reply", PLANS[0], "Done", "--to", "fb-4"]]
    commands += [["end", PLANS[0]], ["forget", PLANS[0]], ["stop"]]
    return {" ".join(words): agent.run(*words, exits=None) for words in commands}
