"""Recognises a review's project, also after its folder has been renamed.

A project is the worktree that holds the plan, or else the folder that the agent worked in. It is known by
`system.folder_identity`, so a clone, another worktree or a new folder of the same name is another project.
"""

from __future__ import annotations

import os
from contextlib import suppress

from plancanvas.host.system import folder_identity


def is_within(path: str, folder: str) -> bool:
    """The folder itself counts as within."""
    return path == folder or path.startswith(os.path.join(folder, ""))


def project_identities(projects: set[str], new_path: str = "") -> dict[str, str]:
    """Map identities to folders: these projects, and the folders above `new_path`, or without it those beside them."""
    folders = {os.path.realpath(project) for project in projects}
    if new_path:
        while new_path != "/":
            folders.add(new_path)
            new_path = os.path.dirname(new_path)
    else:
        for parent in {os.path.dirname(folder) for folder in folders}:
            with suppress(OSError), os.scandir(parent) as listing:
                folders.update(entry.path for entry in listing if entry.is_dir(follow_symlinks=False))
    return {identity: folder for folder in folders if (identity := folder_identity(folder))}


def search_area(file: str, project: str, identity: str, folders: dict[str, str]) -> tuple[str, str] | None:
    """Return the folder within which a plan may have moved and the plan's path in it, or None if the project is gone.

    A plan that is kept outside its project, as in `~/.claude/plans`, may move within the folder that holds it.
    """
    project = os.path.realpath(project)
    if not is_within(file, project):
        return os.path.dirname(file), file
    top = folders.get(identity) if identity else project
    return (top, os.path.normpath(os.path.join(top, os.path.relpath(file, project)))) if top else None
