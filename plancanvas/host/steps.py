"""The mark that an agent's hook leaves at each tool call, from which the daemon knows that the agent will hear.

The mark is an empty file beside the plan's entry among the plans in play, and goes when that does.
"""

import os
import time

from plancanvas.host.in_play import path_of

# No hook fires when the person interrupts a turn, so a mark that is older than this says nothing.
LIFETIME_SECONDS = 10 * 60


def _path(state_dir: str, key: str) -> str:
    return path_of(state_dir, key, ".step")


def mark_step(state_dir: str, key: str) -> None:
    try:
        with open(_path(state_dir, key), "wb") as file:
            os.utime(file.fileno())
    except FileNotFoundError:  # The plan has just gone out of play.
        return


def clear_step(state_dir: str, key: str) -> None:
    try:
        os.unlink(_path(state_dir, key))
    except FileNotFoundError:
        return


def is_stepping(state_dir: str, key: str) -> bool:
    """Return whether the plan's agent has lately made a tool call, and has not ended its turn since."""
    try:
        return time.time() - os.stat(_path(state_dir, key)).st_mtime < LIFETIME_SECONDS
    except OSError:
        return False
