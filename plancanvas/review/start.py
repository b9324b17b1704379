"""The repository as it stood at an approval, which the work is later compared with."""

from __future__ import annotations

from plancanvas.fast_namedtuple import NamedTuple


class Start(NamedTuple):
    # Empty before the first one.
    commit: str
    # How far git's log of HEAD had got: the second of its newest entry, and how many it had in that second.
    logged: tuple[int, int] = (0, 0)
    # Each file that differed from the commit, with what it held. That is empty for one that was deleted.
    dirty: tuple[tuple[str, str], ...] = ()

    @classmethod
    def stored(cls, fields: tuple[str, tuple[int, int], list[tuple[str, str]]] | None) -> Start | None:
        if not fields:
            return None
        commit, (second, count), dirty = fields
        return cls(commit, (second, count), tuple((path, held) for path, held in dirty))
