"""Finds the plan that `open` takes when it is given no path."""

from __future__ import annotations

import os
from glob import escape, glob

from plancanvas.errors import Failure
from plancanvas.host.git import repository_of
from plancanvas.plan.folder import visible_files

FIRST_CHOICE = ".claude/plans/*.plan.md"
# A pattern that ends in `/` matches a folder that is one plan.
IN_PROJECT = [
    *(f".{tool}/plans/*.md" for tool in ("claude", "cursor", "gemini", "opencode", "agent")),
    ".kiro/specs/*/",
    "specs/*/",
    "openspec/changes/*/",
    ".planning/phases/*/",
    ".taskmaster/docs/prd.*",
    *(f"{folder}/*.md" for folder in ("plans", "docs/plans", "docs/superpowers/plans")),
    *(f"{folder}/active/*.md" for folder in ("plans", "docs/plans", "docs/exec-plans")),
    "[Pp][Ll][Aa][Nn].md",
    "implementation_plan.md",
]
# These folders hold the plans of all projects, so they are searched last.
IN_HOME = [".claude/plans/*.md", ".cursor/plans/*.md"]
_NOT_PLANS = {"archive", "archived", "completed", "done", "templates"}
_NOT_PLANS |= {"agents.md", "claude.md", "index.md", "readme.md", "template.md"}


def newest_plan() -> tuple[str, str]:
    """Return the path of the newest plan in the first group of places that has one, and the pattern that found it."""
    here, home = os.getcwd(), os.path.expanduser("~")
    tops = list(dict.fromkeys(filter(None, [here, repository_of(here)])))
    groups = [[(top, FIRST_CHOICE)] for top in tops]
    groups.append([(top, pattern) for top in tops for pattern in IN_PROJECT])
    groups.append([(home, pattern) for pattern in IN_HOME])
    for places in groups:
        found = []
        for top, pattern in places:
            for path in glob(os.path.join(escape(top), pattern)):
                saved_at = _saved_at(path, is_folder=pattern.endswith("/"))
                if saved_at:
                    found.append((saved_at, path, pattern if top in tops else f"~/{pattern}"))
        if found:
            # A folder is as new as its newest document, and its shorter path makes it win over that document.
            return max(found, key=lambda each: (each[0], -len(each[1])))[1:]
    raise Failure(
        "no-plan",
        f"There is no {FIRST_CHOICE} in {here}, nor a plan where other tools write them.",
        "Ask the person which plan to review, then run `{cli} open FILE`.",
    )


def _saved_at(path: str, is_folder: bool) -> int:
    """Return when the plan was last saved, or 0 for what is no plan, such as a `specs/` folder with no Markdown."""
    if os.path.basename(path.rstrip("/")).lower() in _NOT_PLANS:
        return 0
    try:
        files = [path + name for name in visible_files(path) if name.endswith(".md")] if is_folder else [path]
        return max((os.stat(file).st_mtime_ns + 1 for file in files if os.path.isfile(file)), default=0)
    except OSError:
        return 0
