"""Runs a query that reads both the store and plans on disk in a thread, such as the search for a moved plan."""

from collections.abc import Callable
from contextlib import closing
from typing import Concatenate, ParamSpec, TypeVar

from plancanvas.jobs.runner import in_thread
from plancanvas.store.database import Database

P = ParamSpec("P")
T = TypeVar("T")


async def read_in_thread(
    database: Database, query: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Call `query` with a read-only connection of its own, since only the event loop may use `database`."""
    # The new connection is made by the file's name, which must still lead to the daemon's database.
    database.guard()

    def with_own_connection() -> T:
        with closing(Database(database.path, "mode=ro")) as connection:
            return query(connection, *args, **kwargs)

    return await in_thread(with_own_connection)
