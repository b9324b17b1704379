"""Reads a file of the repository for the person. Only a regular file inside it that git does not ignore is shown."""

import os
import stat

from plancanvas.checks.files import holds_keys, ignored_among
from plancanvas.errors import Failure
from plancanvas.host.git import paths_in, require_git, submodules_of
from plancanvas.host.settings import MAX_SHOWN_BYTES, MEGABYTE
from plancanvas.plan.file import plan_text


def shown_path(root: str, path: str) -> str:
    """Return the real path, relative to the root, or fail if it may not be shown. A link's target is judged too."""
    file = os.path.normpath(os.path.join(root, path.replace("\0", "\ufffd")))
    named, real = (os.path.relpath(each, root) for each in (file, os.path.realpath(file)))
    if any(each.split("/")[0] == ".." or holds_keys(each) for each in (named, real)):
        raise refused(path)
    if not os.path.exists(file):
        raise Failure("not-found", f"There is no {named} in this repository.", path=named)
    listed = _listed(root, real)
    is_listed = bool(listed) if os.path.isdir(file) else real in listed
    if not is_listed:
        raise refused(path)
    return real


def entries_of(root: str, folder: str) -> list[str]:
    """Return the names in a folder that may be shown. The name of a subfolder ends in `/`."""
    inside = (os.path.relpath(path, folder) for path in _listed(root, folder) if not holds_keys(path))
    return sorted({"".join(path.partition("/")[:2]) for path in inside})


def text_of(root: str, path: str) -> str:
    """Return a file's text. The caller must know that the path may be shown, as from `shown_path`."""
    file = os.path.join(root, path)
    try:
        if not os.path.realpath(file).startswith(os.path.join(root, "")) or not stat.S_ISREG(os.stat(file).st_mode):
            raise refused(path)
        with open(file, "rb") as opened:
            content = opened.read(MAX_SHOWN_BYTES + 1)
    except OSError as error:
        message = f"{path} cannot be read: {error.strerror}."
        raise Failure("not-found", message, cause="unreadable", path=path, reason=error.strerror) from None
    return as_text(path, content)


def require_showable_name(root: str, path: str) -> None:
    """Fail if a file of this name may not be shown. The file need not exist any more."""
    repository, inside = repository_holding(root, path)
    if holds_keys(path) or (ignored_among(repository, [inside]) and path not in _listed(root, path)):
        raise refused(path)


def repository_holding(root: str, path: str) -> tuple[str, str]:
    """Return the root of the repository or submodule that the path lies in, and the path from there."""
    for submodule in submodules_of(root):
        if f"{path}/".startswith(f"{submodule}/"):
            return repository_holding(f"{root}/{submodule}", os.path.relpath(path, submodule))
    return root, path


def as_text(path: str, content: bytes) -> str:
    """Return the content as text, or fail if it is too large to show or is not text."""
    if len(content) > MAX_SHOWN_BYTES:
        limit = MAX_SHOWN_BYTES // MEGABYTE
        message = f"{path} is over {limit} MB, so it is not shown."
        raise Failure("too-large", message, cause="file-too-large", path=path, limit=limit)
    try:
        if 0 not in content:
            return plan_text(content)
    except UnicodeDecodeError:
        pass
    raise Failure(
        "not-served", f"{path} is binary, or text that is not UTF-8, so it is not shown.", cause="not-text", path=path
    )


def _listed(root: str, path: str) -> list[str]:
    repository, inside = repository_holding(root, path)
    words = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", inside]
    prefix = f"{repository}/".removeprefix(f"{root}/")
    return [prefix + each for each in paths_in(require_git(repository, "--literal-pathspecs", *words))]


def refused(path: str) -> Failure:
    return Failure(
        "not-served", f"{path} is not shown: it is outside the repository, ignored by git, or may hold keys.", path=path
    )
