"""What a path in a plan may mean in the repository."""

import os
import posixpath

from plancanvas.checks.mentions import Mention
from plancanvas.plan.assets import Surroundings


def possible_paths(mention: Mention, around: Surroundings) -> list[str]:
    """From the repository's top, the likeliest first. None leads out of it."""
    path, top = mention.path, around.root
    beside = posixpath.join(around.folder, posixpath.dirname(mention.document))
    if path.startswith("/"):
        is_from_top = mention.form == "link" or os.path.lexists(top + path)
        real = os.path.join(os.path.realpath(posixpath.dirname(path)), posixpath.basename(path))
        files = [real] if real.startswith(f"{top}/") else _here(path, top) or [top + path] * is_from_top
    else:
        is_beside = mention.form == "link" or path.startswith("../")
        starts = [beside, around.workplace, top] if is_beside else [top, around.workplace, beside]
        files = [posixpath.join(start, path) for start in starts if start]
        # As one names a file to an agent.
        files = [posixpath.join(top, path[1:]), *files] if path[0] == "@" and path[1:2].isalnum() else files
    inside = (file for file in map(posixpath.normpath, files) if file.startswith(f"{top}/"))
    return list(dict.fromkeys(file.removeprefix(f"{top}/") for file in inside))


def _here(path: str, top: str) -> list[str]:
    """A path in someone's home folder was written on another machine, or in another checkout."""
    names = path.split("/")
    if names[1] not in ("home", "Users", "root", "workspace", "workspaces"):
        return []
    endings = [f"{top}/{'/'.join(names[start:])}" for start in range(2, len(names))]
    # A bare name is that file only if the folder above it has this repository's name.
    fitting = endings if names[-2] == posixpath.basename(top) else endings[:-1]
    return [each for each in fitting if os.path.lexists(each)][:1] or [
        each for each in fitting if each.count("/") > top.count("/") + 1 and os.path.isdir(posixpath.dirname(each))
    ][:1]


def is_partial(mention: Mention) -> bool:
    """Whether it may be only the end of a path."""
    return mention.form != "link" and not mention.path.startswith(("/", "./", "../"))


def is_same_file(one: str, other: str) -> bool:
    """Where either may be written in part."""
    return f"/{one}".endswith(f"/{other}") or f"/{other}".endswith(f"/{one}")
