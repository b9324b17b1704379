"""Decides whether the commits since an approval are all the work itself.

A merge, a rebase or a switch of branch brings in other changes, and an audit would then blame them on the agent.
"""

import os
import re

from plancanvas.errors import Failure
from plancanvas.host.git import ask_git, head_log
from plancanvas.review.model import Review
from plancanvas.review.start import Start

_OWN_COMMIT = re.compile(r"(?:commit(?: \((?:amend|initial)\))?|revert|cherry-pick|am):")
_USE_BASE = "Name the commit that the work starts from: `{cli} audit {file} --base REF`."


def approved_start(review: Review | None) -> Start:
    """Return the commit and the dirty files that were recorded with the approval, or fail with the reason."""
    other_way = "compare with a commit: `{cli} audit {file} --base REF`."
    if review is None or not review.has_approved or review.approval is None:
        raise Failure("unapproved", "This plan has no approval to compare with.", f"Have it reviewed, or {other_way}")
    if review.approval.start is None:
        raise Failure(
            "cannot-tell", "No commit was recorded with this approval.", f"Instead, {other_way}", cause="no-commit"
        )
    return review.approval.start


def require_own_work(root: str, start: Start, head: str) -> None:
    """Fail unless `head` was reached from the start only by commits made here, as git's reflog of HEAD tells."""
    steps = _steps_since(root, start)
    made, previous = [start.commit], start.commit
    for commit, action in steps:
        if previous == made[-1] and _OWN_COMMIT.match(action):
            made.append(commit)
        elif previous == made[-1] and action.startswith("reset:") and commit in made:
            del made[made.index(commit) + 1 :]
        elif previous in made[:-1] and commit == made[-1] and action.startswith(("rebase", "pull")):
            # The later commits were another branch's, and this branch has now been put on top of them.
            del made[made.index(previous) + 1 :]
        previous = commit
    # Squashing the work's own commits changes no file.
    if head != made[-1] and not (head and made[-1] and _tree_of(root, head) == _tree_of(root, made[-1])):
        last = next((action for _, action in reversed(steps) if action and not _OWN_COMMIT.match(action)), "")
        cause = f"git's log has `{last[:80]}`" if last else "HEAD has moved without a record in git's log"
        message = f"It cannot tell the work from other changes: since the approval, {cause}."
        raise Failure("cannot-tell", message, _USE_BASE, cause="cannot-tell" if last else "head-moved", step=last[:80])


def require_same_worktree(root: str, workplace: str) -> None:
    if workplace != root and workplace in other_worktrees(root):
        message = f"It cannot tell: the plan was approved in {root}, and this is the worktree {workplace}."
        raise Failure("cannot-tell", message, _USE_BASE)


def other_worktrees(root: str) -> list[str]:
    """Return the real paths of the repository's other worktrees."""
    if os.path.isdir(f"{root}/.git") and not os.path.isdir(f"{root}/.git/worktrees"):
        return []
    listing = os.fsdecode(ask_git(root, "worktree", "list", "--porcelain") or b"")
    paths = map(os.path.realpath, re.findall(r"^worktree (.*)$", listing, re.M))
    return [path for path in paths if path != root and os.path.exists(f"{path}/.git")]


def end_of_log(root: str) -> tuple[int, int]:
    """Return the time of the reflog's last entry, and the number of entries in that same second."""
    seconds = [at for at, _, _ in head_log(root)]
    return (seconds[-1], seconds.count(seconds[-1])) if seconds else (0, 0)


def _steps_since(root: str, start: Start) -> list[tuple[str, str]]:
    """Return the commit and the action of each entry that the reflog has gained since the start."""
    second, count = start.logged
    return [(commit, action) for at, commit, action in head_log(root) if at >= second][count:]


def _tree_of(root: str, commit: str) -> bytes | str:
    return ask_git(root, "rev-parse", "--verify", f"{commit}^{{tree}}") or commit
