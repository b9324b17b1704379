"""A plan's sections, their names, and how a name that someone gives finds its section."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from plancanvas.errors import Failure
from plancanvas.review.source import Part

SEPARATOR = " > "
# The name of what stands above the first heading of a one-file plan.
OPENING = "(top)"
# Follows a section's name where only the text above its first subsection is meant.
OWN_TEXT = " (without subsections)"
_MAX_LISTED = 30


class Section(NamedTuple):
    """A heading with all that stands under it. Each document of a folder is a section too, at level 0.

    In a one-file plan, level 0 is only what stands above the first heading.
    """

    # The shortest name that no other section of the plan has, such as "Phase 2 > Tests".
    name: str
    # The document's path if it has one, and then the headings down to the section's own.
    trail: tuple[str, ...]
    level: int
    first: int
    # The last line before the next heading of any level, and the last line of the last subsection.
    own_last: int
    last: int
    # The index of the section that holds this one.
    parent: int | None


def sections_in(parts: list[Part], headings: Iterable[tuple[int, int, str]]) -> list[Section]:
    """Return the sections in reading order. A heading is its line, its level and its text."""
    headings = list(headings)
    # A section is made of whole lines, so headings that share one, as in minified HTML, divide nothing.
    on_line = Counter(line for line, _, _ in headings)
    starts = [(part.offset, 0, part.path) for part in parts]
    starts = sorted(starts + [heading for heading in headings if on_line[heading[0]] == 1])
    sections: list[Section] = []
    enclosing: list[int] = []
    for index, (line, level, text) in enumerate(starts):
        own_last = starts[index + 1][0] - 1 if index + 1 < len(starts) else parts[-1].last
        enclosing = [each for each in enclosing if sections[each].level < level]
        for each in enclosing:
            sections[each] = sections[each]._replace(last=own_last)
        parent = enclosing[-1] if enclosing else None
        above = sections[parent].trail if parent is not None else ()
        trail = (*above, " ".join(text.split())) if text or level else ()
        sections.append(Section("", trail, level, line, own_last, own_last, parent))
        if trail:
            enclosing.append(index)
    return [section._replace(name=name) for section, name in zip(sections, _names(sections), strict=True)]


def find_section(sections: list[Section], wanted: str) -> Section:
    """Return the one section that `wanted` means, by its name, its trail, or the first words of its heading."""
    exact = [section for section in sections if section.name == wanted]
    if not exact and wanted.endswith(OWN_TEXT):
        section = find_section(sections, wanted.removesuffix(OWN_TEXT))
        return section._replace(name=section.name + OWN_TEXT, last=section.own_last)
    whole, steps = _plain(wanted), [_plain(step) for step in wanted.split(SEPARATOR)]
    found = (
        exact
        or [section for section in sections if section.trail and _plain(section.trail[-1]) == whole]
        or [section for section in sections if _plain(section.name) == whole]
        or [section for section in sections if all(steps) and _leads_to(steps, section.trail)]
    )
    if len(found) == 1:
        return found[0]
    if found:
        message = f"{len(found)} sections fit {wanted[:200]!r}: {_listed(found)}."
        raise Failure("ambiguous-section", message, "Give one of those names.", section=wanted[:200])
    choices = _listed([section for section in sections if section.trail]) or "none"
    message = f"The plan has no section {wanted[:200]!r}. Its sections are: {choices}."
    raise Failure(
        "no-section", message, "Give a heading's text, or in a folder a document's path.", section=wanted[:200]
    )


def outermost_names(sections: list[Section], covered: set[int]) -> tuple[str, ...]:
    """Name the largest sections that lie wholly within `covered`, which has the first line of each covered section.

    A covered section with a subsection that is not covered is named as its own text.
    """
    is_whole = [section.first in covered for section in sections]
    for index in reversed(range(len(sections))):
        parent = sections[index].parent
        if parent is not None and not is_whole[index]:
            is_whole[parent] = False
    return tuple(
        section.name if is_whole[index] else section.name + OWN_TEXT
        for index, section in enumerate(sections)
        if section.first in covered and section.last > 0 and (section.parent is None or not is_whole[section.parent])
    )


def _names(sections: list[Section]) -> list[str]:
    endings = Counter(_plain(ending) for section in sections for ending in _endings(section))
    names, repeats = [], defaultdict[str, int](int)
    for section in sections:
        own = _endings(section)
        name = next((ending for ending in own if endings[_plain(ending)] == 1), None)
        if name is None:
            repeats[_plain(own[-1])] += 1
            name = f"{own[-1]} ({repeats[_plain(own[-1])]})"
        names.append(name)
    return names


def _endings(section: Section) -> list[str]:
    """Return the ways to name the section, shortest first."""
    return [SEPARATOR.join(section.trail[-count:]) for count in range(1, len(section.trail) + 1)] or [OPENING]


def _plain(text: str) -> str:
    """Return the text without case and Markdown's marks, since a heading may be copied from the source."""
    # A Mac may store an accent as a character of its own, above all in a document's name.
    composed = unicodedata.normalize("NFC", text)
    return " ".join(re.sub(r"^\s*(?:#+\s|\./)|[`*]", "", composed).casefold().split())


def _leads_to(steps: list[str], trail: tuple[str, ...]) -> bool:
    """Return whether the last step opens the trail's last heading, and the others open earlier ones, in order."""
    if not trail or not _opens(steps[-1], trail[-1]):
        return False
    above = iter(trail[:-1])
    return all(any(_opens(step, heading) for heading in above) for step in steps[:-1])


def _opens(words: str, heading: str) -> bool:
    """Return whether the heading starts with these whole words: "Phase 1" opens neither "Phase 10" nor "Phase 1.5"."""
    plain = _plain(heading)
    return plain.startswith(words) and not re.match(r"\w|[.-]\d", plain[len(words) :])


def _listed(sections: list[Section]) -> str:
    names = ", ".join(f'"{section.name}"' for section in sections[:_MAX_LISTED])
    return names + (f" and {len(sections) - _MAX_LISTED} more" if len(sections) > _MAX_LISTED else "")
