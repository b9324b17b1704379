"""The files that a plan may load: web files from its own folder, and pictures from its repository."""

from __future__ import annotations

import os

from plancanvas.fast_namedtuple import NamedTuple
from plancanvas.host.git import repository_of
from plancanvas.host.settings import MAX_ASSET_BYTES, PICTURE_ENDINGS, is_kept_copy
from plancanvas.review.formats import ending_of

# No JSON, text or source code: a plan's script can read whatever is served, and those hold credentials.
_WEB_ENDINGS = PICTURE_ENDINGS | {".css", ".htm", ".html", ".js", ".mjs", ".wasm", ".otf", ".ttf", ".woff", ".woff2"}
_WEB_ENDINGS |= {".m4a", ".mp3", ".mp4", ".ogg", ".wav", ".webm", ".vtt"}


class Surroundings(NamedTuple):
    """What the paths in a plan start from."""

    plan: str
    # The plan itself, or the one that holds it.
    folder: str
    # The top of its repository, or ''.
    root: str
    # Where the agent worked, for a plan that is kept away from there. Its author writes paths from either.
    workplace: str
    # Those that it had before it moved, the latest first. Filing a plan away does not rewrite its paths.
    former_folders: tuple[str, ...] = ()

    @classmethod
    def of(cls, plan: str, project: str, state_dir: str, former_files: tuple[str, ...] = ()) -> Surroundings:
        is_folder = os.path.isdir(plan)
        folder, *former = (path if is_folder else os.path.dirname(path) for path in (plan, *reversed(former_files)))
        if is_kept_copy(state_dir, plan):
            workplace = os.path.realpath(project)
            return cls(plan, folder, repository_of(workplace) or workplace, workplace)
        if root := repository_of(folder):
            return cls(plan, folder, root, "", tuple(former))
        root = repository_of(os.path.realpath(project))
        return cls(plan, folder, root, root, tuple(former))

    def file_at(self, path: str) -> str:
        """The real file that is meant, whether it exists or not. `/` is the repository's top, or else the disk's."""
        path = path.replace("\0", "\ufffd")
        if path.startswith("/"):
            meanings = [(self.root or self.folder) + path, path]
        else:
            starts = filter(None, (self.folder, self.workplace, *self.former_folders))
            meanings = [os.path.normpath(os.path.join(start, path)) for start in starts]
        return os.path.realpath(next(filter(os.path.exists, meanings), meanings[0]))


def local_path(document: str, address: str) -> str:
    """What an address in that document names, from the plan's folder or from `/`. Empty for one on the web."""
    from urllib.parse import unquote, urlsplit

    try:
        parts = urlsplit(address.strip())
    except ValueError:
        return ""
    if not parts.path or (parts.scheme, parts.netloc) not in (("", ""), ("file", ""), ("file", "localhost")):
        return ""
    return os.path.normpath(os.path.join(os.path.dirname(document), unquote(parts.path)))


def web_file(around: Surroundings, path: str) -> str | None:
    """The real file, if the frame may load it without the plan having named it."""
    real = os.path.realpath(os.path.join(around.folder, path.replace("\0", "\ufffd")))
    # This refuses `..` too.
    names = (*path.split("/"), *os.path.relpath(real, around.folder).split("/"))
    is_hidden = any(name.startswith(".") for name in names)
    return real if not is_hidden and real != around.plan and ending_of(real) in _WEB_ENDINGS else None


def picture_file(around: Surroundings, path: str) -> str | None:
    """The real file, if it may be shown once the plan names it."""
    real = around.file_at(path)
    tops = (around.folder, around.root, *around.former_folders)
    is_near = any(real.startswith(os.path.join(top, "")) for top in tops if top)
    return real if is_near and ending_of(real) in PICTURE_ENDINGS and "/.git/" not in real.lower() else None


def asset_file(around: Surroundings, path: str) -> str | None:
    """The real file, whether it exists or not. None where it may not be loaded."""
    return picture_file(around, path) or web_file(around, path)


def asset_hash(real: str | None) -> str:
    """Empty where the page would be given nothing."""
    import hashlib

    try:
        if real is None or not os.path.isfile(real) or os.path.getsize(real) > MAX_ASSET_BYTES:
            return ""
        with open(real, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return ""
