"""Which parts of a plan an approval covers, and whether an edit falls within them.

A scope is a set of line ranges of the approved text, so it needs no renderer and never drifts. `None` stands for the
whole plan. `compare/section_fates.py` says where each section of a later text comes from, and the rules here do the
rest. `check` loads this module, so it imports little.
"""

from __future__ import annotations

from plancanvas.fast_namedtuple import NamedTuple

# The first and last line of each covered stretch of the approved text, in order and without overlaps.
Scope = tuple[tuple[int, int], ...] | None


class SectionFate(NamedTuple):
    """What has become of one section's own text, which ends at the next heading of any level."""

    name: str
    # The section's lines in the newer text. A removed section has the first line of its nearest surviving parent,
    # and 0 as its last.
    first: int
    last: int
    # The section's first line in the approved text. A new section has that of its nearest approved parent, or -1.
    was: int
    # One of "edited", "added" and "removed", or empty.
    change: str = ""
    # Unchanged text that now stands under this heading and stood under another, as its line now and its line then.
    arrivals: tuple[tuple[int, int], ...] = ()
    # For a changed section, a hash of its words without ticks. It tells whether a declined change is still there.
    digest: str = ""

    @property
    def is_removed(self) -> bool:
        return self.change == "removed"


def covers(scope: Scope, line: int) -> bool:
    if scope is None:
        return True
    # Only a partial approval needs this, so `check` usually does not load it.
    from bisect import bisect_right

    count = bisect_right(scope, line, key=lambda stretch: stretch[0])
    return count > 0 and line <= scope[count - 1][1]


def includes(scope: Scope, other: Scope) -> bool:
    """Return whether `scope` covers all that `other` does. Both are of the same text."""
    return scope is None or (other is not None and all(covers(scope, first) for first, _ in other))


def is_in_scope(fate: SectionFate, scope: Scope) -> bool:
    """Return whether the section belongs to the approved part, changed or not.

    A heading that was rewritten past recognition makes a new section, which holds nothing but covered text.
    """
    has_new_heading = fate.change == "added" and bool(fate.arrivals)
    return covers(scope, fate.was) or (has_new_heading and all(covers(scope, then) for _, then in fate.arrivals))


def amended(fates: tuple[SectionFate, ...], scope: Scope) -> list[SectionFate]:
    """Return the sections of the approved part that have changed."""
    return [fate for fate in fates if fate.change and is_in_scope(fate, scope)]


def slipped_in(fates: tuple[SectionFate, ...], scope: Scope) -> list[int]:
    """Return the lines of unapproved text that has come into the approved part, as when a heading is deleted.

    No comparison marks that text, since it has not changed, but accepting the amendment would approve it.
    """
    return [now for fate in amended(fates, scope) for now, then in fate.arrivals if not covers(scope, then)]


def is_as_approved(fate: SectionFate, scope: Scope) -> bool:
    return not fate.change and covers(scope, fate.was)


def is_still_approved(fates: tuple[SectionFate, ...], scope: Scope, first: int, last: int) -> bool:
    """Return whether all of those lines of the newer text are covered and unchanged, with nothing removed from them."""
    within = [fate for fate in fates if first <= fate.first <= last]
    return bool(within) and all(is_as_approved(fate, scope) for fate in within)
