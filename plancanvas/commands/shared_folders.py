"""Lists the plans in the folders that a harness shares among all projects, and says whose each is known to be."""

import os
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple


class Evidence(IntEnum):
    """What ties a plan to the agent that asks for one. The strongest comes last."""

    NONE = 0
    PROJECT = 1
    SESSION = 2


class SharedPlan(NamedTuple):
    path: Path
    pattern: str
    evidence: Evidence


def shared_plans(tops: list[str]) -> Iterator[SharedPlan]:
    """Yield each plan with its evidence. `tops` are the working folder and the top of its repository."""
    yield from _claude_plans(tops)
    yield from _gemini_plans(tops)
    yield from _copilot_plans(tops)
    # These harnesses leave nothing beside a plan that says what it is for.
    data_folder = _folder("XDG_DATA_HOME", ".local/share")
    for folder in (Path.home() / ".cursor/plans", data_folder / "opencode/plans"):
        yield from (SharedPlan(path, _pattern(folder, "*.md"), Evidence.NONE) for path in folder.glob("*.md"))


def _claude_plans(tops: list[str]) -> Iterator[SharedPlan]:
    """Claude Code names a plan after the `slug` in its session's transcript, and keeps transcripts by project."""
    home = _folder("CLAUDE_CONFIG_DIR", ".claude")
    plans = list((home / "plans").glob("*.md"))
    evidence: dict[Path, Evidence] = {}
    for top in tops if plans else ():
        name = "".join(letter if letter.isascii() and letter.isalnum() else "-" for letter in top)
        for transcript in (home / "projects" / name).glob("*.jsonl"):
            is_this_session = transcript.stem == os.environ.get("CLAUDE_CODE_SESSION_ID")
            for slug in _slugs_in(transcript):
                plan = home / "plans" / f"{slug}.md"
                found = Evidence.SESSION if is_this_session else Evidence.PROJECT
                evidence[plan] = max(found, evidence.get(plan, found))
    for plan in plans:
        yield SharedPlan(plan, _pattern(home / "plans", "*.md"), evidence.get(plan, Evidence.NONE))


def _slugs_in(transcript: Path) -> set[str]:
    # Quotation marks inside a message are escaped, so a plan that was only talked about does not match.
    after_keys = _bytes_of(transcript).split(b'"slug":"')[1:]
    return {os.fsdecode(text.partition(b'"')[0]) for text in after_keys}


def _gemini_plans(tops: list[str]) -> Iterator[SharedPlan]:
    projects = _folder("GEMINI_CLI_HOME", "") / ".gemini/tmp"
    for marker in projects.glob("*/.project_root"):
        if os.path.realpath(os.fsdecode(_bytes_of(marker).strip()) or "/") in tops:
            for path in marker.parent.glob("*/plans/*.md"):
                yield SharedPlan(path, _pattern(marker.parent, "*/plans/*.md"), Evidence.PROJECT)


def _copilot_plans(tops: list[str]) -> Iterator[SharedPlan]:
    sessions = _folder("COPILOT_HOME", ".copilot") / "session-state"
    ours = {os.fsencode(f"{key}: {top}") for key in ("cwd", "git_root") for top in tops}
    for path in sessions.glob("*/plan.md"):
        if path.parent.name == os.environ.get("COPILOT_AGENT_SESSION_ID"):
            evidence = Evidence.SESSION
        elif ours.intersection(_bytes_of(path.with_name("workspace.yaml")).splitlines()):
            evidence = Evidence.PROJECT
        else:
            evidence = Evidence.NONE
        yield SharedPlan(path, _pattern(sessions, "*/plan.md"), evidence)


def _folder(variable: str, under_home: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / under_home)


def _pattern(folder: Path, pattern: str) -> str:
    shown = Path("~", folder.relative_to(Path.home())) if folder.is_relative_to(Path.home()) else folder
    return str(shown / pattern)


def _bytes_of(file: Path) -> bytes:
    """Return the file's content. A file that cannot be read is no evidence."""
    try:
        return file.read_bytes()
    except OSError:
        return b""
