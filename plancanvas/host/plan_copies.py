"""Names the copy that is kept of each session's plan-mode plan.

The name of the copy's folder says how a yes reaches the harness, so the daemon can tell the page from the path alone.
"""

import os
from enum import Enum

from plancanvas.host.settings import PLAN_MODE_FOLDER, Settings, path_key
from plancanvas.host.system import real_path

COPY_NAME = "plan.md"


class Exit(Enum):
    """How the harness leaves plan mode after a yes. The value ends the folder's name."""

    # The hook says yes, and can also have the agent's edits accepted without asking.
    BY_HOOK_WITH_MODE = ""
    BY_HOOK = ".hook"
    # No hook can say yes, so the person confirms in the harness's own prompt.
    IN_TERMINAL = ".terminal"


def copy_path(settings: Settings, session_id: str, way_out: Exit) -> str:
    return settings.path(PLAN_MODE_FOLDER, path_key(session_id) + way_out.value, COPY_NAME)


def exit_of(settings: Settings, plan: str) -> Exit | None:
    """Return how a yes to the plan reaches its harness, or None if the plan is not from plan mode."""
    if not plan.startswith(real_path(settings.path(PLAN_MODE_FOLDER)) + "/"):
        return None
    ending = os.path.splitext(os.path.dirname(plan))[1]
    return next((way_out for way_out in Exit if way_out.value == ending), None)
