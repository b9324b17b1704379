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
_RECENT_COMMITS = 200
_ENV_FILE = re.compile(r"\.env(?:rc)?(?:\.(?!example$|sample$|template$).*)?|.+\.env", re.I)


class RepositoryFiles:
    """The repository's files at one moment.

    Each listing stays as git's NUL-separated bytes, since searching them is far cheaper than splitting them.
    """

    def __init__(self, root: str) -> None:
        self.root = root
        self._by_ending: dict[str, list[str]] = {}

    @cached_property
    def _tracked(self) -> bytes:
        return b"\0" + require_git(
            self.root, "ls-files", "-z", *(["--recurse-submodules"] if self.has_submodules else [])
        )

    @cached_property
    def _untracked(self) -> bytes:
        # git walks the whole tree for this, so it is asked only once a path is not among the tracked files.
        return b"\0" + (ask_git(self.root, "ls-files", "-z", "--others", "--exclude-standard") or b"")

    @cached_property
    def outside_checkout(self) -> frozenset[str]:
        """The tracked files that a sparse checkout leaves out, and their folders, which end in `/`."""
        if require_git(self.root, "config", "--type=bool", "core.sparseCheckout", passing=(0, 1)).strip() != b"true":
            return frozenset()
        entries = paths_in(require_git(self.root, "ls-files", "-z", "-t"))
        return with_folders(entry[2:] for entry in entries if entry.startswith("S"))

    @cached_property
    def count(self) -> int:
        return self._tracked.count(0) - 1

    @property
    def has_submodules(self) -> bool:
        return os.path.exists(os.path.join(self.root, ".gitmodules"))

    def with_untracked(self) -> "RepositoryFiles":
        """List all files now, for a caller that has time to spare, and return self."""
        self._tracked, self._untracked  # noqa: B018
        return self

    def exists(self, path: str) -> bool:
        """Return whether there is such a file or folder, even one that git ignores."""
        return os.path.lexists(os.path.join(self.root, path)) or not self.outside_checkout.isdisjoint(
            (path, f"{path}/")
        )

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self.root, path)) or f"{path}/" in self.outside_checkout

    def has(self, path: str) -> bool:
        """Return whether the path is a listed file, or a folder with one in it."""
        if not self.exists(path) or holds_keys(path):
            return False
        entry = b"\0" + os.fsencode(path) + (b"/" if self.is_folder(path) else b"\0")
        return entry in self._tracked or entry in self._untracked

    def has_ending(self, ending: str) -> bool:
        """Return whether any tracked file has an ending such as `.py`."""
        return bool(ending) and os.fsencode(ending) + b"\0" in self._tracked

    def is_in_absent_submodule(self, path: str) -> bool:
        """Return whether the path leads into a submodule that is not checked out, whose files cannot be known."""
        folders = with_folders([path]) - {path} if self.has_submodules else ()
        return any(b"\0%b\0" % os.fsencode(folder[:-1]) in self._tracked for folder in folders)

    def had_lately(self, paths: set[str]) -> set[str]:
        """Return the absent paths that are in the last commit, or were deleted by a recent one."""
        if not paths:
            return set()
        names = ["-r", "-z", "--name-only"]
        in_last = ask_git(self.root, "--literal-pathspecs", "ls-tree", *names, "HEAD", "--", *paths)
        commits = ask_git(self.root, "rev-list", f"--max-count={_RECENT_COMMITS}", "HEAD", "--") or b""
        words = ["diff-tree", "--stdin", "--no-commit-id", "--no-renames", "--diff-filter=D", *names, "--", *paths]
        deleted = ask_git(self.root, "--literal-pathspecs", *words, given=commits)
        return set(paths_in((in_last or b"") + (deleted or b"")))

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
        if namesakes or not folder or not os.path.isdir(f"{self.root}/{folder}"):
            ranked = process.extract(path, namesakes, scorer=fuzz.ratio)
        else:
            siblings = [f"{folder}/{each}" for each in sorted(os.listdir(f"{self.root}/{folder}"))]
            # Stems are compared, since a shared ending alone would make any two short names alike.
            ranked = process.extract(
                path, siblings, scorer=fuzz.ratio, processor=stem_of, score_cutoff=MIN_NAME_SIMILARITY
            )
        return next((other for other, _, _ in ranked if self.has(other)), "")

    def in_folders(self, folder: str, ending: str) -> list[str]:
        """Return the tracked files with an ending such as `.py` in each folder that ends in `folder`, or in all."""
        if ending not in self._by_ending:
            wanted = os.fsencode(ending)
            self._by_ending[ending] = [
                os.fsdecode(each) for each in self._tracked.split(b"\0") if each.endswith(wanted)
            ]
        paths = self._by_ending[ending]
        return [path for path in paths if f"/{path}".rpartition("/")[0].endswith(f"/{folder}")] if folder else paths

    def _ending_in(self, listing: bytes, ending: str) -> list[str]:
        needle = b"/" + os.fsencode(ending) + (b"" if ending.endswith("/") else b"\0")
        found: dict[str, None] = {}
        at = listing.find(needle)
        while at >= 0 and len(found) < 10 * MAX_CANDIDATES:
            path = listing[listing.rfind(0, 0, at) + 1 : at + len(needle) - 1]
            found[os.fsdecode(path)] = None
            at = listing.find(needle, at + 1)
        return [path for path in found if self.exists(path) and not holds_keys(path)]


class FilesBeforeWork(RepositoryFiles):
    """The repository's files with the work undone, so that an audit reads the plan as the person saw it read."""

    def __init__(self, root: str, added: Iterable[str], gone: Iterable[str]) -> None:
        super().__init__(root)
        self._added = frozenset(added)
        self._gone = with_folders(gone)

    @cached_property
    def _tracked(self) -> bytes:
        return super()._tracked + b"".join(os.fsencode(path) + b"\0" for path in self._gone if not path.endswith("/"))

    @cached_property
    def _untracked(self) -> bytes:
        # To list them would double the time of an audit. An untracked file is still found by its whole path.
        return b"\0"

    def exists(self, path: str) -> bool:
        return path not in self._added and (super().exists(path) or not self._gone.isdisjoint((path, f"{path}/")))

    def is_folder(self, path: str) -> bool:
        return super().is_folder(path) or f"{path}/" in self._gone

    def has(self, path: str) -> bool:
        return self.exists(path) and not holds_keys(path)


def with_folders(paths: Iterable[str]) -> frozenset[str]:
    """Return the paths together with every folder above them. A folder ends in `/`."""
    return frozenset(path[: found.end()] for path in paths for found in re.finditer(r"/|$", path))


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


def as_file_name(words: str) -> str:
    """Return the words as Python spells a file of that name. In a locale other than UTF-8, the two differ."""
    return os.fsdecode(words.encode(errors="replace"))


def as_words(path: str) -> str:
    """Undo `as_file_name`."""
    return os.fsencode(path).decode(errors="surrogateescape")


def stem_of(path: str) -> str:
    """Return the file's name without its folder and its ending."""
    return posixpath.splitext(posixpath.basename(path))[0]


def holds_keys(path: str) -> bool:
    """Return whether the file may hold credentials. Such a file is never shown, even if git does not ignore it."""
    return ".git" in path.lower().split("/") or _ENV_FILE.fullmatch(posixpath.basename(path)) is not None
