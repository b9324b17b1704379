"""Finds the plan that `open` takes when it is given no path."""

from __future__ import annotations

import os
from glob import escape, glob
from typing import NamedTuple

from plancanvas.commands.shared_folders import Evidence, shared_plans
from plancanvas.errors import Failure
from plancanvas.host.git import repository_of
from plancanvas.plan.folder import visible_files

FIRST_CHOICE = ".claude/plans/*.plan.md"
# A pattern that ends in `/` matches a folder that is one plan.
IN_PROJECT = [
    *(f".{tool}/plans/*.md" for tool in ("claude", "cursor", "gemini", "opencode", "agent", "context")),
    ".kiro/specs/*/",
    "specs/*/",
    "openspec/changes/*/",
    ".planning/phases/*/",
    "conductor/tracks/*/",
    ".taskmaster/docs/prd.*",
    *(f"{folder}/*.md" for folder in ("plans", "docs/plans", "docs/superpowers/plans")),
    *(f"{folder}/active/*.md" for folder in ("plans", "docs/plans", "docs/exec-plans")),
    "[Pp][Ll][Aa][Nn].md",
    "implementation_plan.md",
]
MAX_CANDIDATES = 5
_NOT_PLANS = {"archive", "archived", "completed", "done", "templates"}
_NOT_PLANS |= {"agents.md", "claude.md", "index.md", "readme.md", "template.md"}


class _Found(NamedTuple):
    saved_at: int
    path: str
    pattern: str


def newest_plan() -> tuple[str, str]:
    """Return the path of the newest plan in the first group of places that has one, and the pattern that found it.

    A plan in a folder that all projects share is taken only if it is known to be this session's or this project's.
    """
    here, home = os.getcwd(), os.path.realpath(os.path.expanduser("~"))
    tops = list(dict.fromkeys(filter(None, [here, repository_of(here)])))
    for top in tops:
        first_choices = _in_project([top], [FIRST_CHOICE], home)
        if first_choices:
            return _newest(first_choices)
    shared: dict[Evidence, list[_Found]] = {evidence: [] for evidence in Evidence}
    for plan in shared_plans(tops):
        saved_at = _saved_at(str(plan.path), is_folder=False)
        if saved_at:
            shared[plan.evidence].append(_Found(saved_at, str(plan.path), plan.pattern))
    known = _in_project(tops, IN_PROJECT, home) + shared[Evidence.SESSION]
    if known or shared[Evidence.PROJECT]:
        return _newest(known or shared[Evidence.PROJECT])
    message = f"There is no {FIRST_CHOICE} in {here}, nor a plan of this project where other tools write them."
    candidates = [found.path for found in sorted(shared[Evidence.NONE], reverse=True)[:MAX_CANDIDATES]]
    if candidates:
        raise Failure(
            "no-plan",
            f"{message} These may be of any project, the newest first: {', '.join(candidates)}.",
            "If you wrote one of them, run `{cli} open FILE` with it. Otherwise ask the person which plan to review.",
        )
    raise Failure("no-plan", message, "Ask the person which plan to review, then run `{cli} open FILE`.")


def _in_project(tops: list[str], patterns: list[str], home: str) -> list[_Found]:
    found = []
    for top in tops:
        for pattern in patterns:
            # The home folder may be the working folder, or a repository of dotfiles.
            if top == home and pattern.startswith((".claude/", ".cursor/")):
                continue
            for path in glob(os.path.join(escape(top), pattern)):
                saved_at = _saved_at(path, is_folder=pattern.endswith("/"))
                if saved_at:
                    found.append(_Found(saved_at, path, pattern))
    return found


def _newest(found: list[_Found]) -> tuple[str, str]:
    # A folder is as new as its newest document, and its shorter path makes it win over that document.
    newest = max(found, key=lambda each: (each.saved_at, -len(each.path)))
    return newest.path, newest.pattern


def _saved_at(path: str, is_folder: bool) -> int:
    """Return when the plan was last saved, or 0 for what is no plan, such as a `specs/` folder with no Markdown."""
    if os.path.basename(path.rstrip("/")).lower() in _NOT_PLANS:
        return 0
    try:
        files = [path + name for name in visible_files(path) if name.endswith(".md")] if is_folder else [path]
        return max((os.stat(file).st_mtime_ns + 1 for file in files if os.path.isfile(file)), default=0)
    except OSError:
        return 0
