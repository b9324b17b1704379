"""Works out which paths of the repository a path in a plan may mean."""

import os
import posixpath

from plancanvas.checks.mentions import Mention
from plancanvas.plan.assets import Surroundings


def possible_paths(mention: Mention, around: Surroundings) -> list[str]:
    """Return the paths that the mention may mean, likeliest first. Each is inside the root, and relative to it."""
    path, root = mention.path, around.root
    if path.startswith("/"):
        real = os.path.join(os.path.realpath(posixpath.dirname(path)), posixpath.basename(path))
        files = [real] if real.startswith(f"{root}/") else _in_this_checkout(path, root)
        if not files and (mention.form == "link" or os.path.lexists(root + path)):
            files = [root + path]
    else:
        beside = posixpath.join(around.folder, posixpath.dirname(mention.document))
        is_beside = mention.form == "link" or path.startswith("../")
        starts = [beside, around.workplace, root] if is_beside else [root, around.workplace, beside]
        files = [posixpath.join(start, path) for start in starts if start]
        # People write `@src/a.py` to point an agent at a file.
        if path[0] == "@" and path[1:2].isalnum():
            files.insert(0, posixpath.join(root, path[1:]))
    inside = (file for file in map(posixpath.normpath, files) if file.startswith(f"{root}/"))
    return list(dict.fromkeys(file.removeprefix(f"{root}/") for file in inside))


def _in_this_checkout(path: str, root: str) -> list[str]:
    """Return at most one file here for a path in a home folder, written on another machine or in another checkout."""
    names = path.split("/")
    if names[1] not in ("home", "Users", "root", "workspace", "workspaces"):
        return []
    files = [f"{root}/{'/'.join(names[start:])}" for start in range(2, len(names))]
    # The bare name counts only if the folder above it has this repository's name.
    if names[-2] != posixpath.basename(root):
        files = files[:-1]
    existing = [file for file in files if os.path.lexists(file)]
    if existing:
        return existing[:1]
    in_subfolder = [file for file in files if file.count("/") > root.count("/") + 1]
    return [file for file in in_subfolder if os.path.isdir(posixpath.dirname(file))][:1]


def is_partial(mention: Mention) -> bool:
    """Return whether the mention may be only the end of a path."""
    return mention.form != "link" and not mention.path.startswith(("/", "./", "../"))


def is_same_file(one: str, other: str) -> bool:
    """Return whether two paths can name one file, given that either may be only the end of a path."""
    return f"/{one}".endswith(f"/{other}") or f"/{other}".endswith(f"/{one}")
