"""The commands that read the store themselves, so that they need no daemon and no socket."""

from __future__ import annotations

import os

from plancanvas.cli.guidance import ANSWER_AND_WAIT
from plancanvas.cli.invocation import Invocation
from plancanvas.errors import Failure, Json
from plancanvas.planfile import read_plan
from plancanvas.settings import Settings, path_key
from plancanvas.store.database import Database
from plancanvas.store.reading import approval_status, backlog

_AFTER_CHECK = {
    "approved": "The file is what the person approved.",
    "changed": "The file is no longer what was approved. Undo the edit, or have it reviewed: `{cli} open {file}`. "
    "If you ended that review, add `--reopen`, so that the person sees the difference.",
    "unapproved": "Do not implement this plan. Have it reviewed: `{cli} open {file}`.",
}


def stored_backlog(settings: Settings) -> list[Json]:
    """With what still waits in ECC's file, if no daemon has imported that yet."""
    database = Database.for_reading(settings.database)
    reviews = backlog(database) if database else []
    if any(map(os.path.exists, settings.ecc_files)):
        from plancanvas.store.ecc import preview

        reviews += backlog(preview(database, settings.ecc_files))
    return reviews


def pending(call: Invocation) -> Json:
    reviews = stored_backlog(call.settings)
    sessions, unanswered = (
        [
            {"file": each["file"], "pending": len(each[kind]), "updatedAt": each["updatedAt"]}
            for each in reviews
            if each[kind]
        ]
        for kind in ("undelivered", "unanswered")
    )
    if sessions:
        call.file, next_step = sessions[0]["file"], "Run `{cli} await {file}` to receive the feedback."
    elif unanswered:
        call.file = unanswered[0]["file"]
        next_step = f"Reread the feedback with `{{cli}} history {{file}}`, then run {ANSWER_AND_WAIT}."
    else:
        next_step = "Nothing is waiting."
    status = "pending" if sessions else "clear"
    return {"status": status, "sessions": sessions, "unanswered": unanswered, "next_step": next_step}


def check(call: Invocation) -> Json:
    import hashlib

    database = Database.for_reading(call.settings.database)
    try:
        content, problem = read_plan(call.file), None
    except Failure as failure:
        content, problem = None, failure
    result = approval_status(database, path_key(call.file), content) if database else {"status": "unapproved"}
    if problem and result["status"] == "unapproved":
        raise problem
    call.exit_code = int(result["status"] != "approved")
    sha256 = None if content is None else hashlib.sha256(content).hexdigest()
    return result | {"file": call.file, "sha256": sha256, "next_step": _AFTER_CHECK[result["status"]]}
