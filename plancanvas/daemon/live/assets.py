"""The hashes of a plan's assets as they are on disk. A file is read again only once it has been saved."""

from collections.abc import Iterable

from plancanvas.host.files import file_stamp
from plancanvas.plan.assets import Surroundings, asset_file, asset_hash
from plancanvas.review.snapshot import AssetHashes


class Assets:
    def __init__(self, around: Surroundings) -> None:
        self.around = around
        self._known: dict[str, tuple[tuple[int, ...], str]] = {}

    def may_load(self, path: str) -> bool:
        return asset_file(self.around, path) is not None

    def hashes(self, paths: Iterable[str]) -> AssetHashes:
        return tuple((path, self._hash(path)) for path in sorted(set(paths)))

    def _hash(self, path: str) -> str:
        real = asset_file(self.around, path)
        if real is None:
            return ""
        stamp, known = file_stamp(real), self._known.get(real)
        if known is None or known[0] != stamp:
            known = self._known[real] = (stamp, asset_hash(real))
        return known[1]
