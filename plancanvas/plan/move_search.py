"""Looks on disk for plans whose paths are gone, or hold another plan now.

In doubt the search finds nothing: a wrong review is worse than a new one.
A review follows its plan to a path when all of these hold:

1. The path is in the review's own project and worktree, which may have been renamed.
2. The text there is the same plan (`review/similarity.py`), or is one of its revisions back at an earlier path.
3. The path is no copy: it appeared after the plan was last seen, not by a switch of branch, and is not named as
   a backup.
4. The match is the only one, both for the review and for the path.

A search may read every plan of a project, so the daemon never runs one on its event loop.
"""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from plancanvas.errors import Failure
from plancanvas.host.git import repository_of
from plancanvas.plan.file import read_plan
from plancanvas.plan.projects import is_within, project_identities, search_area
from plancanvas.plan.snapshots import is_displaced
from plancanvas.review.folder_text import split_documents
from plancanvas.review.formats import format_of
from plancanvas.review.model import Review
from plancanvas.review.similarity import Wording, is_same_plan, wording_of
from plancanvas.review.snapshot import Snapshot
from plancanvas.store.database import Database
from plancanvas.store.reviews import find_key, load_review
from plancanvas.store.revisions import list_revisions, load_snapshot, newest_with
from plancanvas.store.switches import is_brought_by_switch

# A walk stops after this many entries. A plan beyond them is found once a command names its new path.
MAX_ENTRIES = 20_000
# The kernel stamps files with a clock that lags by up to a tick.
_CLOCK_LAG_SECONDS = 0.02
_UNSEARCHED = {".git", ".venv", "__pycache__", "node_modules", "target", "venv"}
_BACKUP_WORD = re.compile(r"bak|backups?|bkp|old|orig(inal)?|prev(ious)?|copy|save|trash|v[01]|备份|副本|旧")
_WORD = re.compile(r"[a-z0-9]+|[^\W_a-z0-9]+")


class _MissingPlan:
    """A plan that is gone, as the store knows it. `path` is where it would be under its project's present name."""

    def __init__(self, database: Database, key: str, path: str, is_displaced: bool) -> None:
        self.key = key
        self.path = path
        # A plan that kept its place in a renamed project has not moved within it, and needs no evidence.
        self.is_in_place = not is_displaced and os.path.exists(path)
        self._is_displaced = is_displaced
        self.format = format_of(path)
        self._database = database

    @cached_property
    def first_document(self) -> str:
        return next(iter(split_documents(self._content)), "")

    def fits(self, path: str, content: bytes, wording: Wording) -> bool:
        """Return whether the plan at `path`, with this content and wording, is this missing plan."""
        # Where the review's own path holds a plan, an earlier revision at an earlier path may be a leftover.
        may_be_back = path in self._review.former_files and not self._is_displaced
        if may_be_back and newest_with(self._database, self.key, Snapshot.of(content).sha256):
            return True
        return is_same_plan(self._wording, wording) and not self._is_copy(path)

    def _is_copy(self, path: str) -> bool:
        (newest,) = list_revisions(self._database, self.key, [self._review.revision])
        approved_at = self._review.approval.at if self._review.approval else ""
        last_seen = datetime.fromisoformat(max(newest.at, approved_at)).timestamp()
        is_older = _arrival_time(self.path, path) + _CLOCK_LAG_SECONDS < last_seen
        return is_older or _is_named_as_backup(self.path, path) or is_brought_by_switch(path, last_seen)

    @cached_property
    def _review(self) -> Review:
        review = load_review(self._database, self.key)
        if review is None:
            raise Failure("not-opened", "A review was deleted during the search.", "Try again.")
        return review

    @cached_property
    def _content(self) -> bytes:
        return load_snapshot(self._database, self.key, self._review.revision).content

    @cached_property
    def _wording(self) -> Wording:
        return wording_of(self._content)


def find_moves(database: Database, keys: Collection[str]) -> dict[str, str]:
    """Return the new path of each of these reviews whose plan has moved. Each project is walked once."""
    moves: dict[str, str] = {}
    files = [row["file"] for row in database.rows("SELECT key, file FROM reviews") if row["key"] in keys]
    for root, plans in _missing_plans(database, displaced_near=list(filter(os.path.lexists, files))).items():
        if any(plan.key in keys for plan in plans):
            moves |= _match(database, plans, _paths_under(root))
    return {key: path for key, path in moves.items() if key in keys}


def find_arrival(database: Database, file: str, with_displaced: bool = False) -> str | None:
    """Return the key of the review whose plan has moved to this path."""
    for root, plans in _missing_plans(database, file, [file] if with_displaced else []).items():
        is_inside = is_within(file, root) and not is_within(os.path.dirname(repository_of(file)), root)
        # Most paths fit no review, and then the project need not be walked for rivals.
        if is_inside and file in _match(database, plans, [file]).values():
            moves = _match(database, plans, {file, *_paths_under(root)})
            return next((key for key, path in moves.items() if path == file), None)
    return None


def _missing_plans(
    database: Database, new_path: str = "", displaced_near: Collection[str] = ()
) -> dict[str, list[_MissingPlan]]:
    """Return the missing plans, grouped by the folder to search.

    A renamed project is looked for above `new_path`, or else beside its old name.

    A plan whose path holds another one counts as missing if it is of the kind and project of one of `displaced_near`.
    """

    def is_missing(key: str, file: str, project: str, revision: int) -> bool:
        if not os.path.lexists(file):
            return True
        folders = (project, os.path.dirname(file))
        paths = (path for path in displaced_near if format_of(path) == format_of(file))
        is_near = any(is_within(path, folder) for path in paths for folder in folders)
        return is_near and is_displaced(database, key, file, revision)

    sql = "SELECT key, file, project, revision, project_identity FROM reviews WHERE revision > 0"
    rows = [row for row in database.rows(sql) if is_missing(*row[:4])]
    folders = project_identities({row["project"] for row in rows}, new_path)
    plans = defaultdict(list)
    for key, file, project, _, identity in rows:
        area = search_area(file, project, identity, folders)
        if area:
            root, path = area
            plans[root].append(_MissingPlan(database, key, path, os.path.lexists(file)))
    return plans


def _match(database: Database, plans: list[_MissingPlan], paths: Iterable[str]) -> dict[str, str]:
    """Map keys to new paths. A pair counts only if neither its plan nor its path has another match."""
    pairs = [(plan.key, plan.path) for plan in plans if plan.is_in_place]
    sought = [plan for plan in plans if not plan.is_in_place]
    taken = {row["file"] for row in database.rows("SELECT file FROM reviews")} | {path for _, path in pairs}
    for path, content in _read_candidates(sought, (path for path in paths if path not in taken)):
        wording, format = wording_of(content), format_of(path)
        pairs += [(plan.key, path) for plan in sought if plan.format == format and plan.fits(path, content, wording)]
    key_counts, path_counts = Counter(key for key, _ in pairs), Counter(path for _, path in pairs)
    unique = {key: path for key, path in pairs if key_counts[key] == path_counts[path] == 1}
    return {key: path for key, path in unique.items() if not find_key(database, path)}


def _read_candidates(plans: list[_MissingPlan], paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Read the files that have a missing plan's format, and the folders that have its first document."""
    formats = {plan.format for plan in plans if plan.format}
    first_documents = {plan.first_document for plan in plans if not plan.format}
    if not plans:
        return
    for path in paths:
        if os.path.isdir(path):
            is_candidate = any(os.path.exists(os.path.join(path, name)) for name in first_documents)
        else:
            is_candidate = format_of(path) in formats
        if is_candidate:
            with suppress(Failure):
                yield path, read_plan(path)


def _paths_under(root: str) -> Iterator[str]:
    """Yield the paths breadth first, without following links or entering another repository or worktree."""
    folders, count = deque([root]), 0
    while folders and count < MAX_ENTRIES:
        with suppress(OSError), os.scandir(folders.popleft()) as listing:
            for entry in listing:
                count += 1
                if entry.is_symlink() or entry.name in _UNSEARCHED:
                    continue
                if entry.is_dir():
                    if os.path.exists(os.path.join(entry.path, ".git")):
                        continue
                    folders.append(entry.path)
                yield entry.path


def _arrival_time(old: str, new: str) -> float:
    """Return the latest time at which `new` can have got its name. Renaming a folder stamps only that folder."""
    latest = 0.0
    with suppress(OSError):
        while not is_within(old, new):
            latest, new = max(latest, os.stat(new).st_ctime), os.path.dirname(new)
    return latest


def _is_named_as_backup(old: str, new: str) -> bool:
    """Return whether `new` is the old name with a word such as `bak` added, or is in a folder of such a name."""
    before, after = _words_of_name(old), _words_of_name(new)
    added = [word for word in after - before if not word.isdecimal()]
    if before <= after and added and all(map(_BACKUP_WORD.fullmatch, added)):
        return True
    entered = set(os.path.dirname(new).lower().split("/")) - set(os.path.dirname(old).lower().split("/"))
    return new.endswith("~") or any(_BACKUP_WORD.fullmatch(name.strip("._")) and name[0] != "v" for name in entered)


def _words_of_name(path: str) -> set[str]:
    return set(_WORD.findall(os.path.basename(path).lower()))
