"""Tells a file that a switch of branch brought from one that was moved here, by git's log of HEAD."""

import os

from plancanvas.host.git import ask_git, head_log, repository_of

_SWITCHES = ("checkout:", "reset:")


def is_brought_by_switch(path: str, last_seen: float) -> bool:
    """Return whether a checkout or reset brought the file.

    A file that a commit, merge or pull has added since `last_seen` does not count, even if a later switch rewrote it.
    """
    root = repository_of(path)
    log = head_log(root) if root else []
    if not log:
        return False
    names = "".join(f"{commit}:{os.path.relpath(path, root)}\n" for _, commit, _ in log)
    answers = (ask_git(root, "cat-file", "--batch-check=found", given=os.fsencode(names)) or b"").splitlines()
    if len(answers) != len(log):
        # Git has failed or the name has a line break, and a doubt must not pass for a move.
        return True
    has_path = [answer == b"found" for answer in answers]
    arrivals = [log[step] for step in range(1, len(log)) if has_path[step] and not has_path[step - 1]]
    is_added_since = any(at > last_seen and not action.startswith(_SWITCHES) for at, _, action in arrivals)
    return has_path[-1] and not is_added_since and any(action.startswith(_SWITCHES) for _, _, action in arrivals)
