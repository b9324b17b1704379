"""Resolves the files that a plan may load: web files from its own folder, and pictures from its repository.

`check` imports this module at every run, hence `fast_namedtuple` and the imports inside functions.
"""

from __future__ import annotations

import os

from plancanvas.fast_namedtuple import NamedTuple
from plancanvas.host.git import are_worktrees_of_one_repository, repository_about, repository_of
from plancanvas.host.settings import MAX_ASSET_BYTES, PICTURE_ENDINGS, is_kept_copy
from plancanvas.review.formats import ending_of

# JSON, text and source code are left out: a plan's script can read all that is served, and they may hold keys.
_WEB_ENDINGS = PICTURE_ENDINGS | {".css", ".htm", ".html", ".js", ".mjs", ".wasm", ".otf", ".ttf", ".woff", ".woff2"}
_WEB_ENDINGS |= {".m4a", ".mp3", ".mp4", ".ogg", ".wav", ".webm", ".vtt"}


class Surroundings(NamedTuple):
    """The folders that the paths in a plan are relative to."""

    plan: str
    # The folder that holds the plan, or the plan itself if it is a folder.
    folder: str
    # The root of the working tree that the plan is about, or '' if it has none.
    root: str
    # The folder where the agent worked, if the plan is kept elsewhere. Paths may be relative to either.
    workplace: str
    # The folders that the plan has moved from, the latest first. Moving a plan does not rewrite the paths in it.
    former_folders: tuple[str, ...] = ()

    @classmethod
    def of(cls, plan: str, project: str, state_dir: str, former_files: tuple[str, ...] = ()) -> Surroundings:
        is_folder = os.path.isdir(plan)
        folder, *former = (path if is_folder else os.path.dirname(path) for path in (plan, *reversed(former_files)))
        if is_kept_copy(state_dir, plan):
            workplace = os.path.realpath(project)
            return cls(plan, folder, repository_of(workplace) or workplace, workplace)
        holder, workplace = repository_of(folder), os.path.realpath(project)
        root = repository_about(plan, workplace) or repository_of(workplace)
        return cls(plan, folder, root, "" if root == holder else root, tuple(former))

    def in_worktree(self, root: str) -> Surroundings:
        """Return the surroundings that the plan would have at the same place in that worktree of its repository."""
        holder = repository_of(self.folder)
        if not are_worktrees_of_one_repository(holder, root):
            holder = self.root

        def moved(path: str) -> str:
            return root + path.removeprefix(holder) if f"{path}/".startswith(f"{holder}/") else path

        workplace = root + self.workplace.removeprefix(self.root) if self.workplace else ""
        former = tuple(map(moved, self.former_folders))
        return Surroundings(moved(self.plan), moved(self.folder), root, workplace, former)

    def file_at(self, path: str) -> str:
        """Return the real file that is meant, existing or not. `/` is the repository's root, or else the disk's."""
        path = path.replace("\0", "\ufffd")
        if path.startswith("/"):
            candidates = [(self.root or self.folder) + path, path]
        else:
            starts = filter(None, (self.folder, self.workplace, *self.former_folders))
            candidates = [os.path.normpath(os.path.join(start, path)) for start in starts]
        return os.path.realpath(next(filter(os.path.exists, candidates), candidates[0]))


def local_path(document: str, address: str) -> str:
    """Return the path that an address in the document names, or '' for an address on the web.

    The path is absolute, or relative to the plan's folder.
    """
    from urllib.parse import unquote, urlsplit

    try:
        parts = urlsplit(address.strip())
    except ValueError:
        return ""
    if not parts.path or (parts.scheme, parts.netloc) not in (("", ""), ("file", ""), ("file", "localhost")):
        return ""
    return os.path.normpath(os.path.join(os.path.dirname(document), unquote(parts.path)))


def web_file(around: Surroundings, path: str) -> str | None:
    """Return the real file if the frame may load it even though the plan does not name it."""
    real = os.path.realpath(os.path.join(around.folder, path.replace("\0", "\ufffd")))
    # This refuses `..` too.
    names = (*path.split("/"), *os.path.relpath(real, around.folder).split("/"))
    is_hidden = any(name.startswith(".") for name in names)
    return real if not is_hidden and real != around.plan and ending_of(real) in _WEB_ENDINGS else None


def picture_file(around: Surroundings, path: str) -> str | None:
    """Return the real file if it is a picture that may be shown once the plan names it."""
    real = around.file_at(path)
    folders = [around.folder, around.root, *around.former_folders]
    holder = repository_of(around.folder)
    if holder != around.root and are_worktrees_of_one_repository(holder, around.root):
        folders.append(holder)
    is_near = any(real.startswith(os.path.join(top, "")) for top in folders if top)
    return real if is_near and ending_of(real) in PICTURE_ENDINGS and "/.git/" not in real.lower() else None


def asset_file(around: Surroundings, path: str) -> str | None:
    """Return the real file, whether it exists or not, or None if the frame may not load it."""
    return picture_file(around, path) or web_file(around, path)


def asset_hash(real: str | None) -> str:
    """Return the file's SHA-256, or '' if the file would not be served."""
    import hashlib

    try:
        if real is None or not os.path.isfile(real) or os.path.getsize(real) > MAX_ASSET_BYTES:
            return ""
        with open(real, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return ""
