"""The hashes of a plan's assets as they are on disk. A file is read again only once it has been saved."""

import os
from collections.abc import Iterable

from plancanvas.assets import asset_hash
from plancanvas.planfile import file_stamp
from plancanvas.review.snapshot import AssetHashes


class Assets:
    def __init__(self) -> None:
        self._known: dict[tuple[str, str], tuple[tuple[int, ...], str]] = {}

    def hashes(self, plan: str, paths: Iterable[str]) -> AssetHashes:
        return tuple((path, self._hash(plan, path)) for path in sorted(set(paths)))

    def _hash(self, plan: str, path: str) -> str:
        stamp, known = file_stamp(os.path.join(os.path.dirname(plan), path)), self._known.get((plan, path))
        if known is None or known[0] != stamp:
            known = self._known[plan, path] = (stamp, asset_hash(plan, path))
        return known[1]
