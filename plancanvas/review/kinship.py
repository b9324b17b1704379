"""Whether two texts are one plan."""

from __future__ import annotations

from plancanvas.joined import is_joined

# Under another first line, and with a smaller share of its lines left than this, a file holds another plan.
MIN_KEPT_SHARE = 0.25


def is_reworking(old: bytes, new: bytes) -> bool:
    return worded_lines(old)[:1] == worded_lines(new)[:1] or kept_share(old, new) >= MIN_KEPT_SHARE


def kept_share(old: bytes, new: bytes) -> float:
    before = set(worded_lines(old))
    return len(before.intersection(worded_lines(new))) / len(before) if before else 1


def worded_lines(content: bytes) -> list[bytes]:
    """Without the names of a folder's documents, which are the same in every plan of one tool."""
    return [line for line in content.splitlines() if line.strip() and not is_joined(line)]
