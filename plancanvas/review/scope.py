"""Which parts of a plan an approval covers, and whether an edit falls within them.

A scope is a set of line ranges of the approved text, so it needs no renderer and never drifts. `None` stands for the
whole plan. `compare/section_fates.py` says where each section of a later text comes from, and the rules here do the
rest. `check` loads this module, so it imports little.
"""

from __future__ import annotations

from plancanvas.fast_namedtuple import NamedTuple

# The first and last line of each covered stretch of the approved text, in order and without overlaps.
Scope = tuple[tuple[int, int], ...] | None


class Arrival(NamedTuple):
    """A paragraph, task or the like that now stands under one heading, and stood under another."""

    first: int
    last: int
    # The line at which this stretch began in the approved text.
    was: int
    # The text itself has moved, so a comparison marks it. Otherwise the headings have changed around it.
    is_moved: bool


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
    arrivals: tuple[Arrival, ...] = ()
    # For a changed section, a hash of its words without ticks. It tells whether a declined change is still there.
    digest: str = ""
    # The last line of the section's own text in the approved text. A new section has -1.
    was_last: int = -1
    # The first and last line of the approved text that this section introduces: its subsections, or for the top of
    # a one-file plan, everything.
    introduces: tuple[int, int] = (0, -1)
    # For a changed section, the lines of the approved text that it differs in. They tell one amendment from another.
    places: tuple[int, ...] = ()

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

    A heading that was rewritten past recognition, or put under another, makes a new section. Such a section is
    approved only if all the earlier text in it was.
    """
    if fate.change != "added":
        return covers(scope, fate.was)
    if not all(covers(scope, arrival.was) for arrival in fate.arrivals):
        return False
    return covers(scope, fate.was) or not all(arrival.is_moved for arrival in fate.arrivals)


def introduces_scope(fate: SectionFate, scope: Scope) -> bool:
    """Return whether the section is an unapproved one above approved ones, which the person read in its light."""
    first, last = fate.introduces
    return not is_in_scope(fate, scope) and any(first <= start <= last for start, _ in scope or ())


def amended(fates: tuple[SectionFate, ...], scope: Scope) -> list[SectionFate]:
    """Return the changed sections that are approved, stand within an approved one, or introduce one."""
    return [
        fate
        for fate in fates
        if fate.change and (covers(scope, fate.was) or is_in_scope(fate, scope) or introduces_scope(fate, scope))
    ]


def let_in(fate: SectionFate, scope: Scope) -> list[Arrival]:
    """Return the unapproved text that has come into an approved section. Accepting the amendment would approve it."""
    if not fate.change or not is_in_scope(fate, scope):
        return []
    return [arrival for arrival in fate.arrivals if not covers(scope, arrival.was)]


def slipped_in(fates: tuple[SectionFate, ...], scope: Scope) -> list[int]:
    """Return the lines of text that was let in and that no comparison marks, as when a heading is deleted."""
    return [arrival.first for fate in fates for arrival in let_in(fate, scope) if not arrival.is_moved]


def is_as_approved(fate: SectionFate, scope: Scope) -> bool:
    return not fate.change and covers(scope, fate.was)


def has_new_introduction(fates: tuple[SectionFate, ...], scope: Scope, line: int) -> bool:
    """Return whether unapproved text that introduces that line of the approved text has changed."""
    return any(
        fate.change and fate.introduces[0] <= line <= fate.introduces[1] and introduces_scope(fate, scope)
        for fate in fates
    )


def is_still_approved(fates: tuple[SectionFate, ...], scope: Scope, first: int, last: int) -> bool:
    """Return whether all of those lines of the newer text are covered and unchanged, with nothing removed from them."""
    within = [fate for fate in fates if first <= fate.first <= last]
    if not within or has_new_introduction(fates, scope, within[0].was):
        return False
    return all(is_as_approved(fate, scope) for fate in within)
