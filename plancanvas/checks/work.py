"""Finds the work in a repository: the files that have been touched since an approval or a ref."""

from dataclasses import dataclass

from plancanvas.checks.line_of_work import other_worktrees, require_own_work
from plancanvas.checks.touched import Touch, start_at, touched_since
from plancanvas.checks.working_tree import WorkingTree
from plancanvas.review.start import Start


@dataclass(frozen=True)
class Work:
    # The commit that the work is compared with, or '' in a repository that had none.
    base: str
    touches: list[Touch]
    # The files and folders whose changes are not work, relative to the root.
    excluded: tuple[str, ...] = ()
    note: str = ""

    def excludes(self, path: str) -> bool:
        return _is_among(path, self.excluded)


def work_since(tree: WorkingTree, since: Start | str, excluded: tuple[str, ...]) -> Work:
    """Return the work since an approval's start, or since a ref.

    `excluded` are absolute paths whose changes are not work, such as the plan itself and the state folder.
    """
    root = tree.root
    if isinstance(since, str):
        start = start_at(root, since)
    else:
        start = since
        require_own_work(root, start, tree.head)
    worktrees = other_worktrees(root)
    inside = [path.removeprefix(f"{root}/") for path in (*excluded, *worktrees) if path.startswith(f"{root}/")]
    not_work = (*inside, ".plancanvas")
    touches = [touch for touch in touched_since(tree, start) if not _is_among(touch.path, not_work)]
    note = ""
    if not touches and worktrees:
        note = f"Nothing has changed here. It cannot tell whether the work was done in {', '.join(worktrees)}."
    return Work(start.commit, touches, not_work, note)


def _is_among(path: str, places: tuple[str, ...]) -> bool:
    return any(f"{path}/".startswith(f"{place}/") for place in places)
