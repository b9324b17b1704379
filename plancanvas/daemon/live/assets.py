"""The hashes of a plan's assets. Asking for a hash reads no file: `read` and `refresh` do that, in a thread."""

import asyncio
from collections.abc import Callable, Iterable

from plancanvas.host.files import file_stamp
from plancanvas.jobs.runner import in_thread
from plancanvas.plan.assets import Surroundings, asset_file, asset_hash
from plancanvas.review.snapshot import AssetHashes


class Assets:
    def __init__(self, around: Surroundings, stored: dict[str, str], on_change: Callable[[], None]) -> None:
        """`stored` has the hashes to go by until the files are first read."""
        self.around = around
        self._hashes = stored
        self._on_change = on_change
        # Reads take turns, so that an older result never replaces a newer one.
        self._turn = asyncio.Lock()
        # The stamp and hash of each real file, so that a file is hashed again only after a save.
        self._hashed_files: dict[str, tuple[tuple[int, ...], str]] = {}

    def may_load(self, path: str) -> bool:
        return asset_file(self.around, path) is not None

    def hashes(self, paths: Iterable[str]) -> AssetHashes:
        """Return the hashes as they were last read."""
        return tuple((path, self._hashes.get(path, "")) for path in sorted(set(paths)))

    async def read(self, paths: Iterable[str]) -> AssetHashes:
        """Return the hashes as they are on disk now. From then on, `refresh` covers these paths too."""
        wanted = set(paths)
        if not wanted:
            return ()
        async with self._turn:
            found = await in_thread(lambda: {path: self._hash_on_disk(path) for path in wanted})
            has_changed = any(self._hashes.get(path, sha256) != sha256 for path, sha256 in found.items())
            self._hashes |= found
        if has_changed:
            self._on_change()
        return self.hashes(wanted)

    async def refresh(self) -> None:
        await self.read(self._hashes)

    def _hash_on_disk(self, path: str) -> str:
        real = asset_file(self.around, path)
        if real is None:
            return ""
        stamp, known = file_stamp(real), self._hashed_files.get(real)
        if known is None or known[0] != stamp:
            known = self._hashed_files[real] = (stamp, asset_hash(real))
        return known[1]
