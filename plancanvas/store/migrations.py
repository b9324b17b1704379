"""Brings a database to the current format: after a backup, and all at once or not at all."""

import glob
import os
import sqlite3
from contextlib import closing, suppress

from plancanvas.host.files import flush_folder_of
from plancanvas.store.schema import MIGRATIONS

COPY_ENDING = ".backup"


def migrate(connection: sqlite3.Connection, version: int) -> None:
    # With foreign keys on, rebuilding a table would cascade through all the others.
    connection.execute("PRAGMA foreign_keys = OFF")
    try:
        connection.executescript(f"BEGIN IMMEDIATE; {'; '.join(MIGRATIONS[version:])}")
        if connection.execute("PRAGMA foreign_key_check").fetchone():
            raise sqlite3.IntegrityError("a row has lost its review")
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
        connection.execute("COMMIT")
    finally:
        connection.rollback()
    connection.execute("PRAGMA foreign_keys = ON")


def save_copy(connection: sqlite3.Connection, path: str) -> None:
    """Copy the database, with what is in its log, into one file. That file is there whole, or not at all."""
    partial = f"{path}.partial"
    for leftover in glob.glob(f"{glob.escape(partial)}*"):
        os.unlink(leftover)
    with closing(sqlite3.connect(partial)) as copy:
        copy.execute("PRAGMA fullfsync = ON")
        connection.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")
    os.replace(partial, path)
    flush_folder_of(path)


def copies_of(database_path: str) -> list[str]:
    return sorted(glob.glob(f"{glob.escape(database_path)}.*{COPY_ENDING}"))


def forget_in_copies(database_path: str, key: str) -> None:
    """Delete the review from every backup, since `forget` promises to leave no trace."""
    for path in copies_of(database_path):
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path, isolation_level=None)) as copy:
            copy.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
            copy.execute("DELETE FROM reviews WHERE key = ?", (key,))
