"""Which of ECC's files have been imported. Apart from the import itself, which is slow to load."""

from __future__ import annotations

import os

from plancanvas.store.database import Database


def not_yet_imported(database: Database | None, paths: list[str]) -> dict[str, str]:
    """By the name that the store knows it by. That of the state folder's own file outlasts a move of the folder."""
    done = {row["name"] for row in database.rows("SELECT name FROM imports")} if database else set()
    named = {f"ecc {path}" if index else "ecc": path for index, path in enumerate(paths)}
    return {name: path for name, path in named.items() if name not in done and os.path.exists(path)}
