"""The files of a repository that git does not ignore, asked for by a path or by how a path ends."""

import os
import posixpath
import re
from collections.abc import Iterable
from functools import cached_property

from plancanvas.errors import Failure
from plancanvas.host.git import ask_git, paths_in, repository_of, require_git
from plancanvas.plan.assets import Surroundings

MAX_CANDIDATES = 20
# Of 100. Below it, two names share no more than chance gives.
LIKE_NAME = 70
_KEYS = re.compile(r"\.env(?:rc)?(?:\.(?!example$|sample$|template$).*)?|.+\.env", re.I)


class RepositoryFiles:
    """As they are at one moment. A listing stays one run of bytes, since a search is far cheaper than a split."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._tracked = b"\0" + require_git(root, "ls-files", "-z")

    @cached_property
    def count(self) -> int:
        return self._tracked.count(0) - 1

    @cached_property
    def _untracked(self) -> bytes:
        # It walks the whole tree, so it waits until something is not among the tracked.
        return b"\0" + (ask_git(self.root, "ls-files", "-z", "--others", "--exclude-standard") or b"")

    def with_untracked(self) -> "RepositoryFiles":
        """For a caller that has time to spare now."""
        self._untracked  # noqa: B018
        return self

    def is_on_disk(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.root, path))

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self.root, path))

    def has(self, path: str) -> bool:
        """A file, or a folder with one in it."""
        if not self.is_on_disk(path) or holds_keys(path):
            return False
        entry = b"\0" + os.fsencode(path) + (b"/" if self.is_folder(path) else b"\0")
        return entry in self._tracked or entry in self._untracked

    def ending_in(self, ending: str) -> list[str]:
        """With a `/` at its end, folders. The nearest to the top come first."""
        found = self._ending_in(self._tracked, ending) or self._ending_in(self._untracked, ending)
        return sorted(found, key=lambda path: (path.count("/"), path))

    def nearest(self, path: str) -> str:
        """A file of the same name, or else one of a like name in the same folder."""
        from rapidfuzz import fuzz, process

        folder, name = posixpath.split(path)
        rivals, least = self._ending_in(self._tracked, name), 0
        if not rivals and folder and self.is_folder(folder):
            rivals, least = [f"{folder}/{each}" for each in sorted(os.listdir(f"{self.root}/{folder}"))], LIKE_NAME
        # A shared ending alone would make any two short names alike.
        words = (lambda each: each) if not least else lambda each: posixpath.splitext(posixpath.basename(each))[0]
        ranked = process.extract(path, rivals, scorer=fuzz.ratio, processor=words, score_cutoff=least)
        return next((rival for rival, _, _ in ranked if self.has(rival)), "")

    def _ending_in(self, listing: bytes, ending: str) -> list[str]:
        needle = b"/" + os.fsencode(ending) + (b"" if ending.endswith("/") else b"\0")
        found: dict[str, None] = {}
        at = listing.find(needle)
        while at >= 0 and len(found) < 10 * MAX_CANDIDATES:
            path = listing[listing.rfind(0, 0, at) + 1 : at + len(needle) - 1]
            found[os.fsdecode(path)] = None
            at = listing.find(needle, at + 1)
        return [path for path in found if self.is_on_disk(path) and not holds_keys(path)]


def require_repository(around: Surroundings) -> None:
    if not around.root or repository_of(around.root) != around.root:
        raise Failure(
            "no-repository", f"{around.plan} is in no git repository.", "Without one, no files can be compared."
        )


def ignored_among(root: str, paths: Iterable[str]) -> set[str]:
    """Whether they exist or not."""
    given = b"".join(b"./%b\0" % os.fsencode(path) for path in paths)
    listing = ask_git(root, "check-ignore", "--no-index", "-z", "--stdin", given=given) if given else None
    return {path.removeprefix("./") for path in paths_in(listing or b"")}


def holds_keys(path: str) -> bool:
    """Such a file is not shown even where nobody has told git to ignore it."""
    return ".git" in path.lower().split("/") or _KEYS.fullmatch(posixpath.basename(path)) is not None
