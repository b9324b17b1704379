"""The origins that the person allows plans to load from: for one review, or remembered for all of them."""

from plancanvas.store.database import Database


def allowed_hosts(database: Database, key: str) -> dict[str, bool]:
    """Return each origin that this review's plan may load from, and whether it is remembered for every plan."""
    sql = "SELECT origin, max(key IS NULL) FROM allowed_hosts WHERE key = ? OR key IS NULL GROUP BY 1 ORDER BY 1"
    return {origin: bool(is_remembered) for origin, is_remembered in database.rows(sql, key)}


def allow_hosts(database: Database, origins: list[str], key: str | None) -> None:
    """Allow the origins for the review with that key, or with no key for every review."""

    def write() -> None:
        for origin in origins:
            database.rows("DELETE FROM allowed_hosts WHERE origin = ? AND key IS ?", origin, key)
            database.rows("INSERT INTO allowed_hosts (origin, key) VALUES (?, ?)", origin, key)

    database.atomically(write)


def forget_host(database: Database, origin: str) -> None:
    """Hold the origin's requests again in every review."""
    database.atomically(lambda: database.rows("DELETE FROM allowed_hosts WHERE origin = ?", origin))
