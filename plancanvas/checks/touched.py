"""The files that differ from how they were at a start: by commits, staged or not, new, renamed or deleted."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from plancanvas.checks.reading import text_of
from plancanvas.checks.working_tree import STAMPED, WorkingTree, blob_or_none
from plancanvas.errors import Failure
from plancanvas.host.git import ask_git
from plancanvas.review.start import Start

# Of more, lines are not counted, and only a rename without edits is known.
MAX_COUNTED_FILES = 1_000
_COMMITTED = re.compile(r":\d+ \d+ (\w+) (\w+) \w\0([^\0]*)\0")
_COUNTED = re.compile(r"([\d-]+)\t([\d-]+)\t(?:\0([^\0]*)\0)?([^\0]*)\0")


@dataclass(frozen=True)
class Touch:
    path: str
    change: Literal["added", "modified", "deleted", "renamed"]
    former_path: str = ""
    # Added and removed. Unknown for a binary file, and for one that was dirty at the start.
    lines: tuple[int, int] | None = None


def start_at(root: str, ref: str) -> Start:
    """Where the branch left `ref`, so that what has landed there since does not count."""
    commit = ask_git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if not commit:
        raise Failure("bad-request", f"{ref!r} is no commit of {root}.", "Fetch it, or name another.")
    base = ask_git(root, "merge-base", commit.decode().strip(), "HEAD")
    if not base:
        advice = "In a shallow clone, fetch the history first."
        raise Failure("cannot-tell", f"It cannot tell: {ref!r} and HEAD have no commit in common.", advice)
    return Start(base.decode().strip())


def touched_since(tree: WorkingTree, start: Start) -> list[Touch]:
    was_dirty = dict(start.dirty)
    base = start.commit or tree.git("hash-object", "-t", "tree", "--stdin").decode().strip()
    listing = tree.git("diff-tree", "-r", "-z", "--no-renames", base, tree.head) if tree.head not in ("", base) else b""
    committed = {path: (old, new) for old, new, path in _COMMITTED.findall(os.fsdecode(listing))}
    before = tree.dirty | {path: blob_or_none(old) for path, (old, _) in committed.items()} | was_dirty
    now = {path: blob_or_none(new) for path, (_, new) in committed.items()}
    stamped = {path: tree.stamp(path) for path, held in was_dirty.items() if held.startswith(STAMPED)}
    now |= tree.contents([path for path in {**was_dirty, **tree.dirty} if path not in stamped]) | stamped
    touches = {
        path: Touch(path, "added" if not held else "modified" if now[path] else "deleted")
        for path, held in sorted(before.items())
        if held != now[path]
    }
    _count_lines(tree, base, touches, [path for path in touches if path not in was_dirty])
    gone = {before[path]: path for path, touch in touches.items() if touch.change == "deleted"}
    for path in [path for path, touch in touches.items() if touch.change == "added"]:
        if former := gone.pop(now[path], ""):
            del touches[former]
            touches[path] = Touch(path, "renamed", former, (0, 0))
    return list(touches.values())


def _count_lines(tree: WorkingTree, base: str, touches: dict[str, Touch], paths: list[str]) -> None:
    """It also finds the renames that git knows of."""
    if not 0 < len(paths) <= MAX_COUNTED_FILES:
        return
    options = ["--numstat", "-z", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"]
    uncounted = set(paths)
    for added, removed, former, path in _COUNTED.findall(
        os.fsdecode(tree.git("diff-index", *options, base, "--", *paths))
    ):
        if path in touches:
            uncounted.discard(path)
            touches[path] = replace(touches[path], lines=(int(added), int(removed)) if added != "-" else None)
            if former in touches and touches[former].change == "deleted":
                del touches[former]
                touches[path] = replace(touches[path], change="renamed", former_path=former)
    for path in uncounted & touches.keys():
        with suppress(Failure):
            touches[path] = replace(touches[path], lines=(len(text_of(tree.root, path).splitlines()), 0))
