"""The repository as it stood at an approval, which the work is later compared with.

`check` loads this module, so it does without `typing`.
"""

from __future__ import annotations

from plancanvas.fast_namedtuple import NamedTuple


class Start(NamedTuple):
    # The commit is empty in a repository that has none yet.
    commit: str
    # How far git's log of HEAD had got: the second of its newest entry, and the number of entries in that second.
    logged: tuple[int, int] = (0, 0)
    # Each file that differed from the commit, with what it held. A deleted file held ''.
    dirty: tuple[tuple[str, str], ...] = ()

    @classmethod
    def stored(cls, fields: tuple[str, tuple[int, int], list[tuple[str, str]]] | None) -> Start | None:
        """Return the start that a stored verdict has as JSON, if it has one."""
        if not fields:
            return None
        commit, (second, count), dirty = fields
        return cls(commit, (second, count), tuple((path, held) for path, held in dirty))
