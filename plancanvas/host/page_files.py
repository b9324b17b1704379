"""The page's own files: which version they are, and whether the build has bundled that one."""

import hashlib
import os
from functools import lru_cache
from typing import NamedTuple

from plancanvas import HOME

STATIC_DIR = os.path.join(HOME, "static")
# What the build makes or fetches.
VENDOR = "vendor"


class PageFiles(NamedTuple):
    # From the static folder.
    paths: tuple[str, ...]
    content_hash: str
    is_bundled: bool

    @property
    def version(self) -> str:
        """It stands in their addresses, so a browser can keep them for good."""
        return f"v{self.content_hash}{int(self.is_bundled)}"

    @property
    def bundle_dir(self) -> str:
        """A file there is served in place of the one with its path. An edited source has no bundle."""
        return os.path.join(STATIC_DIR, VENDOR, f"bundle-{self.content_hash}")


def page_files() -> PageFiles:
    stamps = tuple(sorted(_stamps("")))
    files = PageFiles(tuple(path for path, _ in stamps), _content_hash(stamps), False)
    return files._replace(is_bundled=os.path.isdir(files.bundle_dir))


def _stamps(folder: str) -> list[tuple[str, int]]:
    found = []
    with os.scandir(os.path.join(STATIC_DIR, folder)) as entries:
        for entry in entries:
            if entry.is_dir():
                found += _stamps(f"{folder}{entry.name}/") if entry.name != VENDOR else []
            elif not entry.name.startswith("."):
                found.append((folder + entry.name, entry.stat().st_ctime_ns))
    return found


@lru_cache(maxsize=1)
def _content_hash(stamps: tuple[tuple[str, int], ...]) -> str:
    digest = hashlib.sha256()
    for path, _ in stamps:
        with open(os.path.join(STATIC_DIR, path), "rb") as file:
            digest.update(b"%b\0%b\0" % (path.encode(), file.read()))
    return digest.hexdigest()[:12]
