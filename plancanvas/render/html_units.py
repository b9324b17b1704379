"""Cuts an HTML plan's element tree into the units that are compared. Lines count from the file's first.

An element that prints as one block is a unit. If an element has blocks inside, its start tag and its end tag are a unit
each. So is each script, stylesheet and comment.
"""

import re
from collections.abc import Iterator
from html import escape
from typing import Literal, NamedTuple

from plancanvas.render.elements import HEADINGS, OWN_LINE, UNPRINTED, Comment, Element, Text, Tree
from plancanvas.render.text import html_text, run
from plancanvas.render.units import Kind, Unit, key_of

_KEEPS_SPACING = re.compile(r"white-space\s*:\s*(?:pre|break-spaces)")
_UNIT_TAGS = OWN_LINE | UNPRINTED
# Each of the plan's own tags ends in this, which tells the plan's spans from the renderer's.
OWN_TAG = " data-own>"


class _Step(NamedTuple):
    """One step of a walk through the tree, over `start:end` of the source."""

    what: Literal["open", "close", "text", "comment"]
    element: Element
    start: int
    end: int


def html_units(tree: Tree) -> list[Unit]:
    spaced = _spaced_elements(tree)
    return [_unit(tree, steps, spaced) for steps in _steps_by_unit(tree)]


def _walk(tree: Tree) -> Iterator[_Step]:
    """Yield the tags, texts and comments in the order of the source."""
    nodes: list[Element | Text | Comment] = [*tree.elements, *tree.texts, *tree.comments]
    opened: list[Element] = []
    for node in sorted(nodes, key=lambda node: node.start):
        while opened and opened[-1] is not node.parent:
            yield _closing(opened.pop())
        if isinstance(node, Element):
            yield _Step("open", node, node.start, node.content_start)
            opened.append(node)
        else:
            yield _Step("text" if isinstance(node, Text) else "comment", node.parent, node.start, node.end)
    yield from map(_closing, reversed(opened))


def _closing(element: Element) -> _Step:
    return _Step("close", element, element.content_end, element.end)


def _steps_by_unit(tree: Tree) -> Iterator[list[_Step]]:
    """Yield the steps of each unit."""
    wrappers = _wrappers(tree)
    stretch: list[_Step] = []
    for step in _walk(tree):
        is_tag = step.what in ("open", "close")
        stands_alone = step.element in wrappers and step.what != "text"
        is_edge = is_tag and step.element.tag in _UNIT_TAGS
        if stretch and (stands_alone or (is_edge and step.what == "open")):
            yield stretch
            stretch = []
        if stretch or step.what != "text" or tree.source.text[step.start : step.end].strip():
            stretch.append(step)
        if stands_alone or (is_edge and step.what == "close") or (step.what == "comment" and len(stretch) == 1):
            yield stretch
            stretch = []
    if stretch:
        yield stretch


def _wrappers(tree: Tree) -> set[Element]:
    """Return the elements that have a block somewhere inside them."""
    wrappers: set[Element] = set()
    for element in reversed(tree.elements):
        if element.parent and (element.tag in _UNIT_TAGS or element in wrappers):
            wrappers.add(element.parent)
    return wrappers


def _spaced_elements(tree: Tree) -> set[Element]:
    """Return the elements in which spacing shows.

    Only the last class or tag of a style rule's selector is read, which errs towards marking a change.
    """
    names = {"pre", "textarea", "script", "style"}
    sheets = (tree.source.text[text.start : text.end] for text in tree.texts if text.parent.tag == "style")
    for rule in "".join(sheets).split("}"):
        selectors, _, declarations = rule.rpartition("{")
        if _KEEPS_SPACING.search(declarations):
            names.update(name for each in selectors.split(",") for name in re.findall(r"[.#]?[\w-]+", each)[-1:])
    spaced: set[Element] = set()
    for element in tree.elements:
        classes = (f".{name}" for name in (element.attributes.get("class") or "").split())
        is_named = not names.isdisjoint([element.tag, f"#{element.attributes.get('id')}", *classes])
        if is_named or element.parent in spaced or _KEEPS_SPACING.search(element.attributes.get("style") or ""):
            spaced.add(element)
    return spaced


def _unit(tree: Tree, steps: list[_Step], spaced: set[Element]) -> Unit:
    source = tree.source
    first, start_column, last, end_column = source.span(*source.trimmed(steps[0].start, steps[-1].end))
    html = "".join(_step_html(tree, step) for step in steps)
    kind = _kind(tree, steps)
    return Unit(
        first=first - 1,
        last=last - 1,
        kind=kind,
        key=html if kind == "tag" else key_of(html),
        html=html,
        keeps_spacing=any(step.element in spaced for step in steps if step.what == "text"),
        start_column=start_column,
        end_column=end_column,
    )


def _kind(tree: Tree, steps: list[_Step]) -> Kind:
    if steps[0].what == "comment" or steps[0].element.tag in UNPRINTED:
        return "script"
    if not any(step.what == "text" and tree.source.text[step.start : step.end].strip() for step in steps):
        return "tag"
    return "heading" if steps[0].element.tag in HEADINGS else "text"


def _step_html(tree: Tree, step: _Step) -> str:
    """Return the step as a rendered block would have it. A tag comes out the same however it was typed."""
    element = step.element
    if step.what == "open":
        attributes = (f' {escape(name)}="{escape(value or "")}"' for name, value in sorted(element.attributes.items()))
        return f"<{escape(element.tag)}{''.join(attributes)}{OWN_TAG}"
    if step.what == "close":
        return "" if element.end == element.content_start else f"</{escape(element.tag)}{OWN_TAG}"
    write = run if step.what == "comment" or element.tag in ("script", "style") else html_text
    line, column = tree.source.position(step.start)
    pieces = enumerate(tree.source.text[step.start : step.end].split("\n"), line)
    return "\n".join(write(piece, at - 1, column if at == line else 0) for at, piece in pieces)
