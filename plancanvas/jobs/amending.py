"""Jobs on an amendment, which is what differs between an approved text and the plan as it is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from plancanvas.jobs import marking
from plancanvas.jobs.own_changes import describe_changes
from plancanvas.review.folder_text import is_joined, join_documents, split_documents
from plancanvas.review.scope import Scope, amended
from plancanvas.review.snapshot import Snapshot

if TYPE_CHECKING:
    from plancanvas.compare.amendment import Bearing
    from plancanvas.jobs.parsed_plan import ParsedPlan


def sorted_marks(approved: ParsedPlan, current: ParsedPlan, scope: Scope) -> list[tuple[marking.Mark, Bearing]]:
    """Return each mark since the approved text, with what it means for the approved work."""
    from plancanvas.compare.amendment import bearings

    marks, fates = marking.marks(approved, current), marking.departure(approved, current).sections
    return list(zip(marks, bearings([mark.change for mark in marks], fates, scope, current.document), strict=True))


def way_back(approved: ParsedPlan, current: ParsedPlan, scope: Scope, name: str) -> str:
    """Return the diff that takes the amendment out of the plan, as Markdown. `name` is a one-file plan's name.

    Ticks and edits to unapproved sections stay if that can be done. If not, the diff leads to the approved text.
    """
    changes = [mark.change for mark, bearing in sorted_marks(approved, current, scope) if bearing]
    text = marking.undone(approved, current, changes)
    restored = approved.snapshot.content
    if text is not None:
        line_end = "\r\n" if b"\r\n" in current.snapshot.content else "\n"
        trial = current.variant(Snapshot.of(_with_same_endings(text.replace("\n", line_end).encode(), current)))
        if not amended(marking.departure(approved, trial).sections, scope):
            restored = trial.snapshot.content
    return describe_changes(current.snapshot.content, restored, name)


def _with_same_endings(restored: bytes, current: ParsedPlan) -> bytes:
    """Undoing a new document leaves its blank lines at the end of the one before it. Take them out again."""
    if not is_joined(restored):
        return restored
    documents = split_documents(restored)
    for path, content in split_documents(current.snapshot.content).items():
        if path in documents:
            documents[path] = documents[path].rstrip() + content[len(content.rstrip()) :]
    return join_documents(documents)
