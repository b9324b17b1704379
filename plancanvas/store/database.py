"""Opens the database, and turns SQLite's errors into ones that say what to do."""

from __future__ import annotations

import os
import sqlite3

from plancanvas.errors import Failure
from plancanvas.store.schema import MIGRATIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

# On a Mac, a commit without `fullfsync` is only in the drive's cache.
_WRITERS_PRAGMAS = ["journal_mode=WAL", "synchronous=FULL", "fullfsync=ON", "foreign_keys=ON", "secure_delete=ON"]


class Database:
    def __init__(self, path: str, mode: str) -> None:
        self.path = path
        escaped = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
        try:
            self._connection = sqlite3.connect(f"file:{escaped}?{mode}", uri=True, isolation_level=None)
        except sqlite3.Error as error:
            raise self._failure(error) from None
        self._connection.row_factory = sqlite3.Row

    @classmethod
    def for_writing(cls, path: str) -> Database:
        if not os.path.exists(path):
            # Built aside, so that a file without a schema is always damage and never a first start.
            fresh = cls(f"{path}.new", "mode=rwc")
            fresh._migrate()
            fresh.close()
            for leftover in (f"{path}-wal", f"{path}-shm"):
                if os.path.exists(leftover):
                    os.replace(leftover, f"{leftover}.orphan")
            os.replace(fresh.path, path)
        database = cls(path, "mode=rw")
        database._require_known_schema()
        for pragma in _WRITERS_PRAGMAS:
            database.rows(f"PRAGMA {pragma}")
        database._migrate()
        return database

    @classmethod
    def for_reading(cls, path: str) -> Database | None:
        if not os.path.exists(path):
            return None
        try:
            return cls(path, "mode=ro")._require_known_schema()
        except Failure as failure:
            # A reader of a write-ahead database makes files beside it, which a sandbox or a full disk forbids.
            # With nothing in the log, it needs none.
            has_log = os.path.exists(f"{path}-wal") and os.path.getsize(f"{path}-wal")
            if failure.code != "storage-failed" or has_log:
                raise
        return cls(path, "immutable=1")._require_known_schema()

    @classmethod
    def in_memory(cls) -> Database:
        database = cls("scratch", "mode=memory")
        database._migrate()
        return database

    def rows(self, sql: str, *values: object) -> list[sqlite3.Row]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._failure(error) from None

    def row(self, sql: str, *values: object) -> sqlite3.Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def atomically(self, change: Callable[[], T]) -> T:
        """Runs `change`, and returns once all of it is on disk. If it fails, none of it is."""
        if self._connection.in_transaction:
            return change()
        self.rows("BEGIN IMMEDIATE")
        try:
            result = change()
            self.rows("COMMIT")
            return result
        finally:
            self._connection.rollback()

    def close(self) -> None:
        self._connection.close()

    def damage(self, cause: object) -> Failure:
        return Failure(
            "database-damaged",
            f"The database {self.path} is damaged: {cause}.",
            "It is left as it is. Run `{cli} stop`, then restore it from a backup or with sqlite3's `.recover`; "
            "or move it aside to start with no reviews.",
        )

    @property
    def _version(self) -> int:
        return int(self.rows("PRAGMA user_version")[0][0])

    def _require_known_schema(self) -> Database:
        if not self._version:
            raise self.damage("it is empty")
        if self._version > len(MIGRATIONS):
            raise Failure(
                "database-newer", f"{self.path} was written by a newer plancanvas.", "Upgrade this installation."
            )
        return self

    def _migrate(self) -> None:
        for version in range(self._version, len(MIGRATIONS)):
            try:
                self._connection.executescript(
                    f"BEGIN; {MIGRATIONS[version]}; PRAGMA user_version = {version + 1}; COMMIT"
                )
            except sqlite3.Error as error:
                raise self._failure(error) from None

    def _failure(self, error: sqlite3.Error) -> Failure:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return self.damage(error)
        return Failure(
            "storage-failed",
            f"The database {self.path} cannot be used: {error}.",
            "Free some disk space, or check that the folder is writable, and try again.",
        )
