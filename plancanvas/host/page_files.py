"""Tells which version the page's own files are, and whether the build has bundled that version."""

import hashlib
import os
from functools import lru_cache
from typing import NamedTuple

from plancanvas import HOME

STATIC_DIR = os.path.join(HOME, "static")
# The folder for what the build makes or fetches.
VENDOR = "vendor"


class PageFiles(NamedTuple):
    # The paths are relative to the static folder.
    paths: tuple[str, ...]
    content_hash: str
    is_bundled: bool

    @property
    def version(self) -> str:
        """Return the version that stands in the files' addresses, so that a browser can cache them for good."""
        return f"v{self.content_hash}{int(self.is_bundled)}"

    @property
    def bundle_dir(self) -> str:
        """Return the folder whose files are served in place of their sources. Edited sources have no such folder."""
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
                if entry.name != VENDOR:
                    found += _stamps(f"{folder}{entry.name}/")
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
