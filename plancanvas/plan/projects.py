"""Recognises a review's project, also after its folder has been renamed.

A project is the worktree that holds the plan, or else the folder that the agent worked in. A project is recognised
by `system.folder_identity`, so a clone, another worktree or a new folder of the same name is another project.
"""

from __future__ import annotations

import os
from contextlib import suppress

from plancanvas.host.git import are_worktrees_of_one_repository, repository_of
from plancanvas.host.system import folder_identity


def is_within(path: str, folder: str) -> bool:
    """Return whether the path is the folder, or lies inside it."""
    return path == folder or path.startswith(os.path.join(folder, ""))


def project_identities(projects: set[str], new_path: str = "") -> dict[str, str]:
    """Map each folder's identity to the folder, for the projects and for what they may have been renamed to.

    That is every folder above `new_path`, or, without `new_path`, every folder beside a project.
    """
    folders = {os.path.realpath(project) for project in projects}
    if new_path:
        while new_path != "/":
            folders.add(new_path)
            new_path = os.path.dirname(new_path)
    else:
        for parent in {os.path.dirname(folder) for folder in folders}:
            with suppress(OSError), os.scandir(parent) as listing:
                folders.update(entry.path for entry in listing if entry.is_dir(follow_symlinks=False))
    identities = {folder_identity(folder): folder for folder in folders}
    return {identity: folder for identity, folder in identities.items() if identity}


def search_area(file: str, project: str, identity: str, folders: dict[str, str]) -> tuple[str, str] | None:
    """Return the folder within which a plan may have moved and the plan's path in it, or None if the project is gone.

    A plan that is kept outside its project, as in `~/.claude/plans`, may move within the folder that holds it.
    One that lies in the project's main worktree may move within that.
    """
    project = os.path.realpath(project)
    if not is_within(file, project):
        holder = repository_of(file)
        return holder if are_worktrees_of_one_repository(holder, project) else os.path.dirname(file), file
    root = folders.get(identity) if identity else project
    return (root, os.path.normpath(os.path.join(root, os.path.relpath(file, project)))) if root else None
