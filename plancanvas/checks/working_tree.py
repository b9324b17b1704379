"""Asks git which files differ from the last commit, and identifies the content of each."""

import hashlib
import os
import stat
from functools import cached_property

from plancanvas.checks.line_of_work import end_of_log
from plancanvas.host.git import paths_in, require_git
from plancanvas.host.settings import MEGABYTE
from plancanvas.review.start import Start

# Past these limits, a file is identified by a stamp of its size and time rather than by its hash.
MAX_HASHED_FILES = 2_000
MAX_HASHED_BYTES = 8 * MEGABYTE
STAMP_PREFIX = "stamp "
_PATHS_PER_CALL = 500


class WorkingTree:
    def __init__(self, root: str) -> None:
        self.root = root
        self.head = ""
        # This maps each dirty path to its blob in the last commit, or to '' if it has none.
        self.dirty: dict[str, str] = {}
        options = [
            "--branch",
            "--no-ahead-behind",
            "--no-renames",
            "--untracked-files=all",
            "--ignore-submodules=dirty",
        ]
        for entry in paths_in(self.git("status", "--porcelain=v2", "-z", *options)):
            self._read_status_entry(entry)

    def git(self, *words: str) -> bytes:
        return require_git(self.root, "--literal-pathspecs", *words, config=self._without_filters)

    def contents(self, paths: list[str]) -> dict[str, str]:
        """Return for each path the id that it would have as a blob, or a stamp, or '' if it does not exist."""
        known = {path: self._identify(path, may_hash=index < MAX_HASHED_FILES) for index, path in enumerate(paths)}
        files = [path for path, content in known.items() if content is None]
        for first in range(0, len(files), _PATHS_PER_CALL):
            batch = files[first : first + _PATHS_PER_CALL]
            known |= zip(batch, self.git("hash-object", "--", *batch).decode().split(), strict=True)
        return {path: content or "" for path, content in known.items()}

    def stamp(self, path: str) -> str:
        return self._identify(path, may_hash=False) or ""

    @cached_property
    def _without_filters(self) -> dict[str, str]:
        """Return settings that turn off the repository's filters, which git would otherwise run on changed files."""
        names = require_git(self.root, "config", "-z", "--name-only", "--get-regexp", r"^filter\.", passing=(0, 1))
        return {name: "false" if name.endswith(".required") else "" for name in paths_in(names)}

    def _read_status_entry(self, entry: str) -> None:
        match entry[0]:
            case "#" if entry.startswith("# branch.oid ") and not entry.endswith("(initial)"):
                self.head = entry.rpartition(" ")[2]
            case "1":
                *_, blob, _, path = entry.split(" ", 8)
                self.dirty[path] = blob_or_empty(blob)
            case "u":
                *_, blob, _, path = entry.split(" ", 10)
                self.dirty[path] = blob_or_empty(blob)
            case "?":
                self.dirty.setdefault(entry[2:].removesuffix("/"), "")

    def _identify(self, path: str, may_hash: bool) -> str | None:
        """Identify the content without calling git. Return None for a file that git should hash."""
        file = os.path.join(self.root, path)
        try:
            info = os.lstat(file)
        except OSError:
            return ""
        if stat.S_ISLNK(info.st_mode):
            target = os.fsencode(os.readlink(file))
            algorithm = "sha256" if len(self.head) > 40 else "sha1"
            return hashlib.new(algorithm, b"blob %d\0%b" % (len(target), target)).hexdigest()
        if stat.S_ISDIR(info.st_mode):
            return "a repository" if os.path.exists(f"{file}/.git") else ""
        if may_hash and stat.S_ISREG(info.st_mode) and info.st_size <= MAX_HASHED_BYTES and os.access(file, os.R_OK):
            return None
        return f"{STAMP_PREFIX}{info.st_size} {info.st_mtime_ns}"


def blob_or_empty(blob: str) -> str:
    """Return the blob's id, or '' for the zeros that git prints where there is no blob."""
    return blob if blob.strip("0") else ""


def start_in(root: str) -> Start:
    """Record the repository as it is now, for a later audit to compare with."""
    tree = WorkingTree(root)
    return Start(tree.head, end_of_log(root), tuple(tree.contents(list(tree.dirty)).items()))
