"""Keeps an agent to one waker, and lets other hooks see that waker or send it away.

A waker writes its pid into a file named for the agent's session, and stays only while that file still holds it.
"""

from __future__ import annotations

import os
import time
from contextlib import suppress

from plancanvas.errors import Json
from plancanvas.harness.caller import caller_of
from plancanvas.host.settings import Settings, path_key

FOLDER = "wakers"
# The stop hook and the waker start together. Each gives the other this long to act.
START_SECONDS = 2


def can_be_woken(hook_input: Json, dialect: str) -> bool:
    """Return whether the hook's agent has a person at hand, and a harness that lets a waker wait in the background.

    `claude -p` would not exit while a waker waits, and nor would an editor that runs the hooks in Claude's settings.
    """
    session = hook_input.get("session_id")
    if dialect == "claude":
        is_attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "1"
        return bool(session) and is_attended and os.environ.get("CLAUDE_CODE_SESSION_ID") == session
    return bool(session) and dialect == "opencode"


def is_left_to_waker(settings: Settings, review: Json, hook_input: Json, dialect: str) -> bool:
    """Return whether a turn may end although nobody listens to this review, because a waker is about to."""
    # A declined amendment waits for the agent, and not for the person.
    if review["work"] == "declined" or not can_be_woken(hook_input, dialect):
        return False
    is_own = caller_of(hook_input, dialect).owns(review["agent"], review["session"])
    return is_own and WakerClaim(settings, hook_input).is_taken_soon()


class WakerClaim:
    def __init__(self, settings: Settings, hook_input: Json) -> None:
        self._path = settings.path(FOLDER, path_key(str(hook_input.get("session_id"))))

    def take(self) -> None:
        os.makedirs(os.path.dirname(self._path), 0o700, exist_ok=True)
        with open(self._path, "w", encoding="ascii") as file:
            file.write(str(os.getpid()))

    def is_ours(self) -> bool:
        try:
            with open(self._path, encoding="ascii") as file:
                return file.read() == str(os.getpid())
        except FileNotFoundError:
            return False

    def is_taken_soon(self) -> bool:
        """Return whether a waker has started, or does within a moment. An earlier `setup` installed none."""
        deadline = time.monotonic() + START_SECONDS
        while not os.path.exists(self._path):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.02)
        return True

    def revoke(self) -> None:
        # A sandbox may forbid this, and the stop hook must still give its answer.
        with suppress(OSError):
            os.unlink(self._path)
