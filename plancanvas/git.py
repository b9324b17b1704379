"""Asks the `git` program about a repository. It writes nothing, takes no lock, and runs no program that one names."""

from __future__ import annotations

import os

from plancanvas.errors import Failure

GIT_SECONDS = 20


def repository_of(path: str) -> str:
    """The top of the working tree that holds the path, or ''."""
    while not os.path.exists(os.path.join(path, ".git")):
        if path == os.path.dirname(path):
            return ""
        path = os.path.dirname(path)
    return path


def ask_git(folder: str, *words: str) -> bytes | None:
    """What it prints. None where it is not installed, or says no."""
    import subprocess

    # The daemon may have been started from a git hook, whose variables name another repository.
    own = {name: value for name, value in os.environ.items() if not name.startswith("GIT_") or "CONFIG" in name}
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *words]
    try:
        done = subprocess.run(
            command, cwd=folder, env=own, stdin=subprocess.DEVNULL, capture_output=True, timeout=GIT_SECONDS
        )
    except OSError:
        return None
    except subprocess.TimeoutExpired:
        raise Failure("git-failed", f"git took over {GIT_SECONDS} seconds in {folder}.", "Try again.") from None
    return None if done.returncode else done.stdout


def paths_in(listing: bytes) -> list[str]:
    """Of what git prints with `-z`. A file in conflict is listed several times."""
    return list(dict.fromkeys(os.fsdecode(listing).split("\0")[:-1]))
