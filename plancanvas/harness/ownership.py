"""Which reviews a hook speaks of: those its agent opened, and those in its folder that no other live agent owns."""

import os

from plancanvas.errors import Json
from plancanvas.harness.dialects import working_folders
from plancanvas.host.processes import Process, agent_behind, are_siblings
from plancanvas.host.settings import PIPED_FOLDER, Settings


def covered(reviews: list[Json], given: Json, dialect: str, settings: Settings) -> list[Json]:
    if os.environ.get("ECC_PLAN_CANVAS_STOP_SCOPE") == "all":
        return reviews
    me, folders = agent_behind(os.getpid()), tuple(os.path.join(folder, "") for folder in working_folders(given))

    def is_covered(review: Json) -> bool:
        owner = Process(*review["agent"]) if review["agent"] else None
        is_piped = review["file"].startswith(settings.path(PIPED_FOLDER, ""))
        is_here = os.path.join(review["project" if is_piped else "file"], "").startswith(folders)
        if owner is None or not owner.is_alive():
            return bool(is_here)
        if me and owner.pid == me.pid:
            return True
        # An editor runs commands in one of its processes, and hooks in another.
        is_same_editor = dialect in ("cursor", "copilot") and me is not None and are_siblings(me, owner)
        return is_same_editor and is_here

    return list(filter(is_covered, reviews))
