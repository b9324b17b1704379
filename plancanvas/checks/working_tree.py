"""What differs from the last commit, and what each such file holds."""

import hashlib
import os
import stat
from functools import cached_property

from plancanvas.checks.line_of_work import end_of_log
from plancanvas.host.git import paths_in, require_git
from plancanvas.host.settings import MEGABYTE
from plancanvas.review.start import Start

# Past these, a file is known by its size and time rather than by its hash.
MAX_HASHED_FILES = 2_000
MAX_HASHED_BYTES = 8 * MEGABYTE
STAMPED = "stamp "
_PATHS_A_CALL = 500


class WorkingTree:
    def __init__(self, root: str) -> None:
        self.root = root
        self.head = ""
        # Each path with its blob in the last commit, or ''.
        self.dirty: dict[str, str] = {}
        options = [
            "--branch",
            "--no-ahead-behind",
            "--no-renames",
            "--untracked-files=all",
            "--ignore-submodules=dirty",
        ]
        for entry in paths_in(self.git("status", "--porcelain=v2", "-z", *options)):
            self._read(entry)

    def git(self, *words: str) -> bytes:
        return require_git(self.root, "--literal-pathspecs", *words, config=self._without_filters)

    def contents(self, paths: list[str]) -> dict[str, str]:
        """The id that each would have as a blob, or a stamp. Empty for one that is not there."""
        held = {path: self._without_git(path, may_hash=index < MAX_HASHED_FILES) for index, path in enumerate(paths)}
        files = [path for path, content in held.items() if content is None]
        for first in range(0, len(files), _PATHS_A_CALL):
            some = files[first : first + _PATHS_A_CALL]
            held |= zip(some, self.git("hash-object", "--", *some).decode().split(), strict=True)
        return {path: content or "" for path, content in held.items()}

    def stamp(self, path: str) -> str:
        return self._without_git(path, may_hash=False) or ""

    @cached_property
    def _without_filters(self) -> dict[str, str]:
        """git would run a file through them to see whether it has changed."""
        names = require_git(self.root, "config", "-z", "--name-only", "--get-regexp", r"^filter\.", passing=(0, 1))
        return {name: "false" if name.endswith(".required") else "" for name in paths_in(names)}

    def _read(self, entry: str) -> None:
        match entry[0]:
            case "#" if entry.startswith("# branch.oid ") and not entry.endswith("(initial)"):
                self.head = entry.rpartition(" ")[2]
            case "1":
                *_, blob, _, path = entry.split(" ", 8)
                self.dirty[path] = blob_or_none(blob)
            case "u":
                *_, blob, _, path = entry.split(" ", 10)
                self.dirty[path] = blob_or_none(blob)
            case "?":
                self.dirty.setdefault(entry[2:].removesuffix("/"), "")

    def _without_git(self, path: str, may_hash: bool) -> str | None:
        file = os.path.join(self.root, path)
        try:
            info = os.lstat(file)
        except OSError:
            return ""
        if stat.S_ISLNK(info.st_mode):
            target = os.fsencode(os.readlink(file))
            return hashlib.new(
                "sha256" if len(self.head) > 40 else "sha1", b"blob %d\0%b" % (len(target), target)
            ).hexdigest()
        if stat.S_ISDIR(info.st_mode):
            return "a repository" if os.path.exists(f"{file}/.git") else ""
        if may_hash and stat.S_ISREG(info.st_mode) and info.st_size <= MAX_HASHED_BYTES and os.access(file, os.R_OK):
            return None
        return f"{STAMPED}{info.st_size} {info.st_mtime_ns}"


def blob_or_none(blob: str) -> str:
    return blob if blob.strip("0") else ""


def start_in(root: str) -> Start:
    tree = WorkingTree(root)
    return Start(tree.head, end_of_log(root), tuple(tree.contents(list(tree.dirty)).items()))
