"""Tells one build of plancanvas from another, and decides which of two should run the daemon.

A build is known by a digest of its modules, so two installations of the same code count as one. The daemon does the
comparing, because a command has no time to read its own modules.
"""

import hashlib
import os
import sys
from functools import cache, lru_cache
from typing import NamedTuple

from plancanvas import HOME, __version__
from plancanvas.errors import Failure

# Each module's path from the package's folder, and when the module was written.
_Modules = tuple[tuple[str, int], ...]


class Build(NamedTuple):
    version: str
    # The package's folder.
    home: str
    # When the newest module was written, in nanoseconds, or 0 if the modules are gone.
    written_at: int
    digest: str

    @classmethod
    def at(cls, home: str, version: str) -> "Build":
        """Return the build that is installed in `home` now."""
        try:
            modules = tuple(_modules_in(home))
            written_at = max((written_at for _, written_at in modules), default=0)
            return cls(version, home, written_at, _digest(home, modules))
        except OSError:
            return cls(version, home, 0, "")

    def gives_way_to(self, other: "Build") -> bool:
        """Return whether a daemon of this build is to be replaced by one of `other`, which is installed now.

        The order has no cycle, or the commands of two installations would replace each other's daemon for ever.
        """
        if not other.written_at:
            return False
        if other.home == self.home:
            return (other.written_at, other.digest) != (self.written_at, self.digest)
        if Build.at(self.home, self.version) != self:
            # A daemon needs its files, and those have been moved or rewritten.
            return True
        if other.version != self.version:
            return is_newer(other.version, than=self.version)
        return other.digest != self.digest and other.written_at > self.written_at


@cache
def this_build() -> Build:
    """Return the build that this process runs. The first call fixes it, so a lasting process calls this early."""
    return Build.at(HOME, __version__)


def page_build() -> str:
    """Return the name by which a page tells whether another build served it."""
    return f"{__version__}-{this_build().written_at:x}"


def answer_greeting(daemon: Build, home: str, version: str, digest: str, can_be_replaced: bool) -> bool:
    """Return True if the daemon serves the caller, and False if the caller is to replace it. Refuse any other caller.

    A caller that has just started gives no `digest`, since it runs whatever is installed in its `home`.
    """
    installed = Build.at(home, version)
    digest = digest or installed.digest
    is_same_build = (version, digest) == (daemon.version, daemon.digest)
    # A caller whose files were rewritten after it loaded them cannot start a daemon of its own build.
    should_replace = digest == installed.digest and daemon.gives_way_to(installed)
    if is_same_build:
        return not (should_replace and can_be_replaced)
    if should_replace:
        return False
    raise other_build_refusal()


def other_build_refusal() -> Failure:
    """Return the daemon's answer to a command of another build, which might misread what the person sent."""
    return Failure(
        "other-build",
        f"The daemon runs another build of plancanvas than this command: version {__version__} in {HOME}. "
        "No feedback is lost.",
        "Run the command again. If it had been waiting, leave out its replies, which are posted. "
        "An MCP server must be restarted first. "
        f"If this error returns, upgrade this installation, or use `{sys.executable} -P -m plancanvas` in its place.",
    )


def is_newer(version: str, than: str) -> bool:
    # Imported here, because it would slow the daemon's start and is seldom needed.
    from packaging.version import InvalidVersion, Version

    try:
        return Version(version) > Version(than)
    except InvalidVersion:
        return False


def _modules_in(folder: str, prefix: str = "") -> list[tuple[str, int]]:
    """Return each module's path and ctime. An installer may give its files any mtime."""
    modules = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(".") or entry.name in ("static", "__pycache__"):
                continue
            if entry.name.endswith(".py"):
                modules.append((prefix + entry.name, entry.stat().st_ctime_ns))
            elif entry.is_dir():
                modules += _modules_in(entry.path, f"{prefix}{entry.name}/")
    return modules


@lru_cache(maxsize=8)
def _digest(home: str, modules: _Modules) -> str:
    digest = hashlib.sha256()
    for path, _ in sorted(modules):
        with open(os.path.join(home, path), "rb", buffering=0) as file:
            digest.update(os.fsencode(path) + b"\0" + file.read() + b"\0")
    return digest.hexdigest()
