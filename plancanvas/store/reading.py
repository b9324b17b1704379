"""The questions that the CLI answers without a daemon. The daemon asks them the same way."""

from __future__ import annotations

import json

from plancanvas.errors import Failure, Json
from plancanvas.store.database import Database

UNDELIVERED = "('queued', 'offered')"


def backlog(database: Database) -> list[Json]:
    """The reviews that have undelivered or unanswered feedback, with that feedback."""
    reviews: dict[str, Json] = {}
    for row in database.rows(
        f"""SELECT key, file, ended_by, agent_pid, agent_started, updated_at, kind, body, state IN {UNDELIVERED}
        FROM messages JOIN reviews USING (key) WHERE state IN ('queued', 'offered', 'delivered') ORDER BY number"""
    ):
        key, file, ended_by, pid, started, updated_at, kind, body, is_undelivered = row
        fresh = {"file": file, "endedBy": ended_by, "agent": pid and [pid, started], "updatedAt": updated_at}
        review = reviews.setdefault(key, fresh | {"undelivered": [], "unanswered": []})
        fields = json.loads(body)
        words = "; ".join(filter(None, [*fields.get("choices", ()), fields["text"]]))
        entry = {"kind": kind, "text": words, "on": fields.get("anchor", {}).get("snippet", "")}
        review["undelivered" if is_undelivered else "unanswered"].append(entry)
    return list(reviews.values())


def open_reviews(database: Database) -> list[Json]:
    rows = database.rows(
        "SELECT file, agent_pid, agent_started FROM reviews WHERE ended_by IS NULL ORDER BY updated_at DESC"
    )
    return [{"file": file, "agent": pid and [pid, started]} for file, pid, started in rows]


def revision_content(database: Database, key: str, number: int) -> bytes:
    import hashlib
    import zlib

    from plancanvas.store.deltas import apply_delta

    row = database.row("SELECT base, data, sha256 FROM revisions WHERE key = ? AND number = ?", key, number)
    if row is None:
        raise Failure("bad-request", f"This plan has no revision {number}.", "Reload the page.")
    base, data, sha256 = row
    try:
        content = apply_delta(revision_content(database, key, base), data) if base else zlib.decompress(data)
    except (zlib.error, ValueError) as error:
        raise database.damage(f"revision {number} does not unpack ({error})") from None
    if hashlib.sha256(content).hexdigest() != sha256:
        raise database.damage(f"revision {number} does not match its hash")
    return content


def approval_status(database: Database, key: str, content: bytes | None) -> Json:
    """How the review's last verdict stands, for a file that now holds `content`."""
    from plancanvas.review.approval import same_but_for_ticks

    row = database.row(
        """SELECT messages.revision, body, at FROM reviews JOIN messages USING (key, generation)
        WHERE key = ? AND kind = 'verdict' ORDER BY number DESC LIMIT 1""",
        key,
    )
    verdict = json.loads(row["body"]) if row else {}
    if row is None or verdict["verdict"] != "approve" or "sha256" not in verdict:
        return {"status": "unapproved"}
    approved = revision_content(database, key, row["revision"])
    intact = content is not None and same_but_for_ticks(approved, content, verdict["taskLines"])
    facts = {"approvedRevision": row["revision"], "approvedSha256": verdict["sha256"], "approvedAt": row["at"]}
    if intact and verdict.get("lapsed"):
        # The agent was told that it lapsed, so it does not come back to life.
        return {"status": "unapproved"}
    return {"status": "approved" if intact else "changed", **facts}
