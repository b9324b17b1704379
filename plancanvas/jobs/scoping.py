"""Jobs that work out which sections an approval covers."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from plancanvas.errors import Failure
from plancanvas.jobs.marking import departure
from plancanvas.review.scope import Scope, amended, has_new_introduction, is_as_approved, is_in_scope
from plancanvas.review.sections import Section, find_section, outermost_names

if TYPE_CHECKING:
    from plancanvas.jobs.parsed_plan import ParsedPlan


class Covered(NamedTuple):
    """A partial approval's scope, and the names of the largest sections in it."""

    scope: tuple[tuple[int, int], ...]
    names: tuple[str, ...]


def sections(parsed: ParsedPlan) -> list[Section]:
    return parsed.document.sections


def named(parsed: ParsedPlan, wanted: tuple[str, ...]) -> Covered:
    """Return the scope of the sections with these names."""
    chosen = [find_section(parsed.document.sections, name) for name in wanted]
    covered = _covered(parsed, [(section.first, section.last) for section in chosen])
    if not covered.names:
        raise Failure("no-section", "Nothing stands above the first heading.", "Give a heading.", section=wanted[0])
    return covered


def added_to(approved: ParsedPlan, shown: ParsedPlan, earlier: Scope, wanted: tuple[str, ...]) -> Covered:
    """Return the scope of the named sections, together with the earlier ones that have not changed."""
    fates = departure(approved, shown).sections
    changed = sorted(fate.first for fate in amended(fates, earlier))
    kept = [
        (section.first, section.own_last)
        for section, fate in zip(shown.document.sections, fates, strict=False)
        if is_as_approved(fate, earlier)
        and bisect_left(changed, section.first) == bisect_left(changed, section.last + 1)
        and not has_new_introduction(fates, earlier, fate.was)
    ]
    return _covered(shown, [*kept, *named(shown, wanted).scope])


def carried(approved: ParsedPlan, shown: ParsedPlan, earlier: Scope) -> Covered:
    """Return the earlier scope as it lies in the amended text."""
    found = departure(approved, shown)
    kept = [(fate.first, fate.last) for fate in found.sections if not fate.is_removed and is_in_scope(fate, earlier)]
    covered = _covered(shown, kept)
    if found.is_other_plan or not covered.names:
        message = "None of the approved sections is left in the plan, so there is no amendment to accept."
        raise Failure("stale", message, "Approve the plan, or some of its sections.", cause="stale-scope")
    return covered


def _covered(parsed: ParsedPlan, ranges: Iterable[tuple[int, int]]) -> Covered:
    every = parsed.document.sections
    firsts = [section.first for section in every]
    indexes = {i for first, last in ranges for i in range(bisect_left(firsts, first), bisect_left(firsts, last + 1))}
    inside = [every[index] for index in sorted(indexes)]
    scope = tuple((section.first, section.own_last) for section in inside)
    return Covered(scope, outermost_names(every, {section.first for section in inside}))
