"""The plan that `open` takes when it is given no path."""

from __future__ import annotations

import os
from glob import escape, glob

from plancanvas.errors import Failure
from plancanvas.host.git import repository_of
from plancanvas.plan.folder import visible_files

FIRST_CHOICE = ".claude/plans/*.plan.md"
# One that ends in `/` is a folder that holds one plan.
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
# These hold the plans of all projects, so they come last.
IN_HOME = [".claude/plans/*.md", ".cursor/plans/*.md"]
_NOT_PLANS = {"archive", "archived", "completed", "done", "templates"}
_NOT_PLANS |= {"agents.md", "claude.md", "index.md", "readme.md", "template.md"}


def newest_plan() -> tuple[str, str]:
    """Its path, and the pattern that found it."""
    here, home = os.getcwd(), os.path.expanduser("~")
    tops = list(dict.fromkeys(filter(None, [here, repository_of(here)])))
    ranks = [*([(top, FIRST_CHOICE)] for top in tops), [(top, each) for top in tops for each in IN_PROJECT]]
    for places in [*ranks, [(home, each) for each in IN_HOME]]:
        found = [
            (saved_at, path, pattern if top in tops else f"~/{pattern}")
            for top, pattern in places
            for path in glob(os.path.join(escape(top), pattern))
            if (saved_at := _saved_at(path, is_folder=pattern.endswith("/")))
        ]
        if found:
            # A folder is as new as the newest in it, and comes before a part of itself.
            return max(found, key=lambda each: (each[0], -len(each[1])))[1:]
    raise Failure(
        "no-plan",
        f"There is no {FIRST_CHOICE} in {here}, nor a plan where other tools write them.",
        "Ask the person which plan to review, then run `{cli} open FILE`.",
    )


def _saved_at(path: str, is_folder: bool) -> int:
    """0 for what is no plan. `specs/` also holds tests, which are told by having no Markdown."""
    if os.path.basename(path.rstrip("/")).lower() in _NOT_PLANS:
        return 0
    try:
        files = [path + name for name in visible_files(path) if name.endswith(".md")] if is_folder else [path]
        return max((os.stat(file).st_mtime_ns + 1 for file in files if os.path.isfile(file)), default=0)
    except OSError:
        return 0
