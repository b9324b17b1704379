"""The origins that the person allows plans to load from: for one review, or remembered for all of them."""

from plancanvas.review.model import Review
from plancanvas.store.database import Database


def allowed_hosts(database: Database, review: Review) -> dict[str, bool]:
    """Return each origin that this review's plan may load from, and whether it is remembered for every plan."""
    rows = database.rows(
        "SELECT origin, max(key IS NULL) FROM allowed_hosts "
        "WHERE key IS NULL OR (key = ? AND generation = ?) GROUP BY origin ORDER BY origin",
        review.key,
        review.generation,
    )
    return {origin: bool(is_remembered) for origin, is_remembered in rows}


def allow_hosts(database: Database, origins: list[str], review: Review | None) -> None:
    """Allow the origins for that review, and not for a later plan at its path. With None, allow them for every plan."""
    key, generation = (review.key, review.generation) if review else (None, None)

    def write() -> None:
        for origin in origins:
            database.rows("DELETE FROM allowed_hosts WHERE origin = ? AND key IS ?", origin, key)
            database.rows("INSERT INTO allowed_hosts VALUES (?, ?, ?)", origin, key, generation)

    database.atomically(write)


def forget_hosts_of_review(database: Database, key: str) -> None:
    """Hold the review's own origins again. The file of an ended review may next hold another plan."""
    database.rows("DELETE FROM allowed_hosts WHERE key = ?", key)


def forget_host(database: Database, origin: str) -> None:
    """Hold the origin's requests again in every review."""
    database.atomically(lambda: database.rows("DELETE FROM allowed_hosts WHERE origin = ?", origin))
