"""Lists the files that have been added, modified, deleted or renamed since a start, whether committed or not."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from plancanvas.checks.reading import text_of
from plancanvas.checks.working_tree import STAMP_PREFIX, WorkingTree, blob_or_empty
from plancanvas.errors import Failure
from plancanvas.host.git import ask_git
from plancanvas.review.start import Start

# With more touched files than this, lines are not counted, and only a rename without edits is recognised.
MAX_COUNTED_FILES = 1_000
_DIFF_TREE_ENTRY = re.compile(r":\d+ \d+ (\w+) (\w+) \w\0([^\0]*)\0")
_NUMSTAT_ENTRY = re.compile(r"([\d-]+)\t([\d-]+)\t(?:\0([^\0]*)\0)?([^\0]*)\0")


@dataclass(frozen=True)
class Touch:
    path: str
    change: Literal["added", "modified", "deleted", "renamed"]
    former_path: str = ""
    # The numbers of added and removed lines. They are unknown for a binary file, or one that was dirty at the start.
    lines: tuple[int, int] | None = None


def start_at(root: str, ref: str) -> Start:
    """Return the merge base of `ref` and HEAD as a start, so that what has landed on `ref` since does not count."""
    commit = ask_git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if not commit:
        raise Failure("bad-request", f"{ref!r} is no commit of {root}.", "Fetch it, or name another.")
    base = ask_git(root, "merge-base", commit.decode().strip(), "HEAD")
    if not base:
        advice = "In a shallow clone, fetch the history first."
        raise Failure("cannot-tell", f"It cannot tell: {ref!r} and HEAD have no commit in common.", advice)
    return Start(base.decode().strip())


def touched_since(tree: WorkingTree, start: Start) -> list[Touch]:
    """Compare each file's content at the start with its content now. A content is a blob id, a stamp or ''."""
    was_dirty = dict(start.dirty)
    base = start.commit or tree.git("hash-object", "-t", "tree", "--stdin").decode().strip()
    listing = tree.git("diff-tree", "-r", "-z", "--no-renames", base, tree.head) if tree.head not in ("", base) else b""
    committed = {path: (old, new) for old, new, path in _DIFF_TREE_ENTRY.findall(os.fsdecode(listing))}
    before = tree.dirty | {path: blob_or_empty(old) for path, (old, _) in committed.items()} | was_dirty
    now = {path: blob_or_empty(new) for path, (_, new) in committed.items()}
    stamped = {path: tree.stamp(path) for path, content in was_dirty.items() if content.startswith(STAMP_PREFIX)}
    now |= tree.contents([path for path in {**was_dirty, **tree.dirty} if path not in stamped]) | stamped
    touches = {
        path: Touch(path, _change_between(content, now[path]))
        for path, content in sorted(before.items())
        if content != now[path]
    }
    _count_lines(tree, base, touches, [path for path in touches if path not in was_dirty])
    gone = {before[path]: path for path, touch in touches.items() if touch.change == "deleted"}
    for path in [path for path, touch in touches.items() if touch.change == "added"]:
        former = gone.pop(now[path], "")
        if former:
            del touches[former]
            touches[path] = Touch(path, "renamed", former, (0, 0))
    return list(touches.values())


def _change_between(before: str, now: str) -> Literal["added", "modified", "deleted"]:
    if not before:
        return "added"
    return "modified" if now else "deleted"


def _count_lines(tree: WorkingTree, base: str, touches: dict[str, Touch], paths: list[str]) -> None:
    """Add the counts of lines to `touches`, and merge each pair that git takes for a rename."""
    if not 0 < len(paths) <= MAX_COUNTED_FILES:
        return
    options = ["--numstat", "-z", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"]
    uncounted = set(paths)
    listing = os.fsdecode(tree.git("diff-index", *options, base, "--", *paths))
    for added, removed, former, path in _NUMSTAT_ENTRY.findall(listing):
        if path in touches:
            uncounted.discard(path)
            touches[path] = replace(touches[path], lines=(int(added), int(removed)) if added != "-" else None)
            if former in touches and touches[former].change == "deleted":
                del touches[former]
                touches[path] = replace(touches[path], change="renamed", former_path=former)
    # git does not count the lines of an untracked file.
    for path in uncounted & touches.keys():
        with suppress(Failure):
            touches[path] = replace(touches[path], lines=(len(text_of(tree.root, path).splitlines()), 0))
