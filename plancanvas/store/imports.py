"""Says which of ECC's files are yet to be imported. The import itself is slow to load, so it is another module."""

from __future__ import annotations

import os

from plancanvas.store.database import Database


def not_yet_imported(database: Database | None, paths: list[str]) -> dict[str, str]:
    """Return the files that exist and have not been imported, by the names that the store records them under.

    The first path is in the state folder. Its name holds no path, so that it outlasts a move of that folder.
    """
    done = {row["name"] for row in database.rows("SELECT name FROM imports")} if database else set()
    named = {f"ecc {path}" if index else "ecc": path for index, path in enumerate(paths)}
    return {name: path for name, path in named.items() if name not in done and os.path.exists(path)}
