"""Lists the files of a repository that git does not ignore, and finds them by a path or by how a path ends."""

import os
import posixpath
import re
from collections.abc import Iterable
from functools import cached_property

from plancanvas.errors import Failure
from plancanvas.host.git import ask_git, paths_in, repository_of, require_git
from plancanvas.plan.assets import Surroundings

MAX_CANDIDATES = 20
# A rapidfuzz score, out of 100. Two names that score lower are alike only by chance.
MIN_NAME_SIMILARITY = 70
_ENV_FILE = re.compile(r"\.env(?:rc)?(?:\.(?!example$|sample$|template$).*)?|.+\.env", re.I)


class RepositoryFiles:
    """The repository's files at one moment.

    Each listing stays as git's NUL-separated bytes, since searching them is far cheaper than splitting them.
    """

    def __init__(self, root: str) -> None:
        self.root = root
        self._tracked = b"\0" + require_git(root, "ls-files", "-z")

    @cached_property
    def count(self) -> int:
        return self._tracked.count(0) - 1

    @cached_property
    def _untracked(self) -> bytes:
        # git walks the whole tree for this, so it is asked only once a path is not among the tracked files.
        return b"\0" + (ask_git(self.root, "ls-files", "-z", "--others", "--exclude-standard") or b"")

    def with_untracked(self) -> "RepositoryFiles":
        """List the untracked files now, for a caller that has time to spare, and return self."""
        self._untracked  # noqa: B018
        return self

    def is_on_disk(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.root, path))

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self.root, path))

    def has(self, path: str) -> bool:
        """Return whether the path is a listed file, or a folder with one in it."""
        if not self.is_on_disk(path) or holds_keys(path):
            return False
        entry = b"\0" + os.fsencode(path) + (b"/" if self.is_folder(path) else b"\0")
        return entry in self._tracked or entry in self._untracked

    def ending_in(self, ending: str) -> list[str]:
        """Return the paths that end in `ending`, shallowest first. An ending with a final `/` finds folders."""
        found = self._ending_in(self._tracked, ending) or self._ending_in(self._untracked, ending)
        return sorted(found, key=lambda path: (path.count("/"), path))

    def nearest(self, path: str) -> str:
        """Return a file of the same name, or else one with a similar name in the same folder, or ''."""
        # Imported here to keep the library out of the daemon until a file is missing.
        from rapidfuzz import fuzz, process

        folder, name = posixpath.split(path)
        namesakes = self._ending_in(self._tracked, name)
        if namesakes or not folder or not self.is_folder(folder):
            ranked = process.extract(path, namesakes, scorer=fuzz.ratio)
        else:
            siblings = [f"{folder}/{each}" for each in sorted(os.listdir(f"{self.root}/{folder}"))]
            # Stems are compared, since a shared ending alone would make any two short names alike.
            ranked = process.extract(
                path, siblings, scorer=fuzz.ratio, processor=stem_of, score_cutoff=MIN_NAME_SIMILARITY
            )
        return next((other for other, _, _ in ranked if self.has(other)), "")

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
    """Return the paths that git ignores, whether they exist or not."""
    given = b"".join(b"./%b\0" % os.fsencode(path) for path in paths)
    listing = ask_git(root, "check-ignore", "--no-index", "-z", "--stdin", given=given) if given else None
    return {path.removeprefix("./") for path in paths_in(listing or b"")}


def stem_of(path: str) -> str:
    """Return the file's name without its folder and its ending."""
    return posixpath.splitext(posixpath.basename(path))[0]


def holds_keys(path: str) -> bool:
    """Return whether the file may hold credentials. Such a file is never shown, even if git does not ignore it."""
    return ".git" in path.lower().split("/") or _ENV_FILE.fullmatch(posixpath.basename(path)) is not None
