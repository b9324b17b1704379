"""Tells one installation of plancanvas from another, and which of two should serve."""

import os
from functools import cache
from typing import NamedTuple

from plancanvas import HOME, __version__


class Build(NamedTuple):
    version: str
    # The package's folder.
    home: str
    # When its newest module was written, in nanoseconds. 0 if they are gone.
    written_at: int

    @classmethod
    def at(cls, home: str, version: str) -> "Build":
        try:
            return cls(version, home, _newest_module(home))
        except OSError:
            return cls(version, home, 0)

    def gives_way_to(self, home: str, version: str) -> bool:
        """An order with no circle, or the waiters of two installations would replace each other's daemon for ever."""
        other = Build.at(home, version)
        if not other.written_at:
            return False
        if home == self.home:
            return other.written_at != self.written_at
        if Build.at(self.home, self.version) != self:
            return True
        if version != self.version:
            return is_newer(version, than=self.version)
        return other.written_at > self.written_at


def this_build() -> Build:
    return Build.at(HOME, __version__)


@cache
def page_build() -> str:
    """A page that was served under another may not understand this daemon. It is fixed at the first call."""
    return f"{__version__}-{this_build().written_at:x}"


def is_newer(version: str, than: str) -> bool:
    # Slow to import, and seldom needed.
    from packaging.version import InvalidVersion, Version

    try:
        return Version(version) > Version(than)
    except InvalidVersion:
        return False


def _newest_module(folder: str) -> int:
    """By ctime, since an installer may give its files any mtime."""
    newest = 0
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py"):
                newest = max(newest, entry.stat().st_ctime_ns)
            elif entry.name not in ("static", "__pycache__") and entry.is_dir():
                newest = max(newest, _newest_module(entry.path))
    return newest
