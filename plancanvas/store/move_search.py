"""Looks on disk for a plan whose path is gone. In doubt it finds nothing: a wrong review is worse than a new one."""

from __future__ import annotations

import os
import re
import time
from collections import deque
from contextlib import suppress
from enum import IntEnum

from plancanvas.errors import Failure
from plancanvas.git import repository_of
from plancanvas.joined import is_joined, split_documents
from plancanvas.light import NamedTuple
from plancanvas.planfile import read_plan
from plancanvas.review.kinship import kept_share, worded_lines
from plancanvas.review.ticks import differs_only_in_marks
from plancanvas.textfile import format_of

# Nearest first. A plan beyond them is found once a command names its new path.
MAX_ENTRIES = 20_000
MIN_SHARE_IF_EDITED = 0.5
MIN_SHARE_IF_REPLACED = 0.75
_UNSEARCHED = {".git", ".venv", "__pycache__", "node_modules", "target", "venv"}
_BACKUP_WORD = re.compile(r"bak|backups?|bkp|old|orig(inal)?|prev(ious)?|copy|save|trash|v[01]|备份|副本|旧")
_WORD = re.compile(r"[a-z0-9]+|[^\W_a-z0-9]+")


class Trace(NamedTuple):
    """What is known of the plan that is gone."""

    file: str
    project: str
    inode: int
    content: bytes
    # When it was last known to be there.
    seen_at: str


class Evidence(IntEnum):
    NONE = 0
    # As after a save that replaces the file, and a move.
    EDITED = 1
    # As after a checkout, or a move to another disk.
    SAME_TEXT = 2
    RENAMED = 3


class Search:
    """It lists each tree once, so one serves only for one moment."""

    def __init__(self) -> None:
        self._trees: dict[str, list[os.DirEntry[str]]] = {}

    def places_of(self, trace: Trace, also: str = "") -> list[str]:
        """The paths with the best evidence of being that plan."""
        top = _searched_from(trace)
        if top not in self._trees:
            self._trees[top] = _entries_under(top)
        rated = {path: evidence_for(trace, path) for path in {*_likely(trace, self._trees[top]), also} if path}
        best = max(rated.values(), default=Evidence.NONE)
        return [path for path, evidence in rated.items() if evidence == best] if best else []


def evidence_for(trace: Trace, path: str) -> Evidence:
    try:
        info, is_folder = os.stat(path), os.path.isdir(path)
        is_same_kind = is_folder == is_joined(trace.content) and (is_folder or format_of(path) == format_of(trace.file))
        if not is_same_kind or _is_backup(trace.file, path):
            return Evidence.NONE
        content = read_plan(path)
    except (OSError, Failure):
        return Evidence.NONE
    is_same_text = differs_only_in_marks(trace.content, content)
    keeps_name = _stem(trace.file) in _stem(path)
    # A deleted file's inode goes to the next new one, so by itself it proves nothing.
    is_alike = is_same_text or (keeps_name and kept_share(trace.content, content) >= MIN_SHARE_IF_EDITED)
    if info.st_ino == trace.inode and is_alike:
        return Evidence.RENAMED
    was_there_before = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(info.st_ctime)) < trace.seen_at
    # Another worktree may lie inside the project, and has a copy of everything.
    is_near = is_within(path, trace.project) and repository_of(path) == repository_of(trace.file)
    if was_there_before or not is_near or not is_alike or not worded_lines(content):
        return Evidence.NONE
    if is_same_text:
        return Evidence.SAME_TEXT
    # Plans from one template share many lines, but not their title.
    shares = kept_share(trace.content, content), kept_share(content, trace.content)
    is_telling = min(shares) >= MIN_SHARE_IF_REPLACED and _title(trace.content) == _title(content)
    return Evidence.EDITED if is_telling else Evidence.NONE


def is_within(path: str, folder: str) -> bool:
    return path.startswith(os.path.join(folder, ""))


def _title(content: bytes) -> bytes:
    lines = worded_lines(content)
    return next((line for line in lines if line.startswith(b"#")), lines[0])


def _stem(path: str) -> str:
    name = os.path.basename(path).lower()
    return os.path.splitext(name)[0] if format_of(name) else name


def _is_backup(old: str, new: str) -> bool:
    """By the old name with a word such as `bak` added, or by a folder called so."""
    before, after = set(_WORD.findall(_stem(old))), set(_WORD.findall(_stem(new)))
    added = [word for word in after - before if not word.isdecimal()]
    if before <= after and added and all(map(_BACKUP_WORD.fullmatch, added)):
        return True
    entered = set(os.path.dirname(new).lower().split("/")) - set(os.path.dirname(old).lower().split("/"))
    return new.endswith("~") or any(_BACKUP_WORD.fullmatch(name.strip("._")) and name[0] != "v" for name in entered)


def _searched_from(trace: Trace) -> str:
    top = trace.project if is_within(trace.file, trace.project) else os.path.dirname(trace.file)
    while not os.path.isdir(top):
        top = os.path.dirname(top)
    return top


def _entries_under(top: str) -> list[os.DirEntry[str]]:
    entries: list[os.DirEntry[str]] = []
    folders = deque([top])
    while folders and len(entries) < MAX_ENTRIES:
        with suppress(OSError), os.scandir(folders.popleft()) as listing:
            for entry in listing:
                if not entry.is_symlink() and entry.name not in _UNSEARCHED:
                    entries.append(entry)
                    folders.extend([entry.path] if entry.is_dir() else [])
    return entries


def _likely(trace: Trace, entries: list[os.DirEntry[str]]) -> list[str]:
    """By inode, name or size, so that few are read. A folder goes by its first document."""
    first, content = next(iter(split_documents(trace.content).items()), ("", trace.content))
    name, format, likely = os.path.basename(trace.file), format_of(trace.file), []
    for entry in entries:
        if entry.is_dir() if first else format_of(entry.name) == format:
            with suppress(OSError):
                is_known = entry.name == name or entry.stat().st_ino == trace.inode
                if is_known or os.path.getsize(f"{entry.path}/{first}" if first else entry.path) == len(content):
                    likely.append(entry.path)
    return likely
