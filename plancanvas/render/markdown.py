"""Renders a Markdown plan. Given the previous revision, it redoes only what an edit can have touched.

A window around the edit is parsed if that is safe. Otherwise the whole text is parsed, and the blocks whose source is
unchanged keep their HTML.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from markdown_it.token import Token

from plancanvas.render import raw_html
from plancanvas.render.blocks import context_of, render_block
from plancanvas.render.document import Block, Document, Rendered
from plancanvas.render.front_matter import declared_title, front_matter_length, render_front_matter
from plancanvas.render.parser import plan_parser
from plancanvas.review.source import Source, common_ends

# An edit can change where the block before it ends, and that block's first line can end another.
CONTEXT_BLOCKS = 2
_PAIRING = re.compile(r"```|~~~|^\s*<[a-z]|</[a-z]")


class _Group(NamedTuple):
    """The tokens of one top-level block, on `lines[start:stop]` of what was parsed."""

    start: int
    stop: int
    tokens: list[Token]


def render_markdown(source: Source, previous: Document | None) -> Document:
    head = source.lines[: front_matter_length(source.lines)]
    lines = body_lines(source.lines)
    document = _render_around_edit(source, lines, previous) if previous else None
    if document is None:
        env = _parsing_env(source)
        groups = _parse(lines, env)
        document = Document(source, [], definitions=_definitions(env))
        reusable: dict[str, Rendered] = {}
        if previous and previous.definitions == document.definitions:
            reusable = _content_by_text(_body_blocks(previous), body_lines(previous.source.lines))
        document.blocks = list(_render_groups(groups, lines, 0, _inline_env(document), reusable))
    if head:
        document.blocks.insert(0, Block(1, len(head), render_front_matter(head)))
        document.declared_title = declared_title(head)
    return document


def body_lines(lines: list[str]) -> list[str]:
    """Return the lines that the parser is given. Front matter is blanked out, so that line numbers stay the same."""
    head = front_matter_length(lines)
    body = [""] * head + lines[head:]
    if not head and body[0].rstrip() == "---":
        last = max(index for index, line in enumerate(body) if line.strip())
        # A rule that closes a plan between two rules would otherwise turn its last sentence into a heading.
        if body[last].rstrip() == "---" and any(line.startswith("#") for line in body):
            body[last] = "***"
    return body


def _body_blocks(document: Document) -> list[Block]:
    return document.blocks[1:] if front_matter_length(document.source.lines) else document.blocks


def _content_by_text(blocks: list[Block], lines: list[str]) -> dict[str, Rendered]:
    """Map each block's source text to its rendered content, for reuse."""
    return {content.context + "\n".join(lines[first - 1 : last]): content for first, last, content in blocks}


def _definitions(env: dict[str, Any]) -> dict[str, Any]:
    """Return the link and footnote definitions that parsing found, without their positions."""
    links = {label: link | {"map": None} for label, link in env.get("references", {}).items()}
    return {"links": links, "footnotes": set(env.get("footnotes", {}).get("refs", ()))}


def _parsing_env(source: Source) -> dict[str, Any]:
    return {"is_mdx": source.format == "mdx"}


def _inline_env(document: Document) -> dict[str, Any]:
    """Return the markdown-it environment in which inline content finds the document's definitions."""
    footnotes = {"refs": dict.fromkeys(document.definitions["footnotes"], -1)}
    return {"references": document.definitions["links"], "footnotes": footnotes}


def _parse(lines: list[str], env: dict[str, Any]) -> list[_Group]:
    """Parse the lines, and group the tokens by top-level block."""
    md = plan_parser()
    tokens: list[Token] = []
    md.block.parse("\n".join(lines) + "\n", md, env, tokens)
    starts: list[int] = []
    containers = [raw_html.Pairing()]
    for index, token in enumerate(tokens):
        if len(containers) == 1:
            starts.append(index)
        if token.nesting > 0:
            containers.append(raw_html.Pairing())
        elif token.nesting < 0:
            containers.pop()
        elif token.type == "html_block":
            token.meta["tags"] = raw_html.find_tags(token.content)
            for tag in token.meta["tags"]:
                opened = containers[-1].add(tag, index)
                # All that stands between <details> and </details> is one block.
                if opened is not None and len(containers) == 1:
                    del starts[bisect_right(starts, opened) :]
    groups = []
    for first, end in zip(starts, [*starts[1:], len(tokens)], strict=False):
        maps = [token.map for token in tokens[first:end] if token.map]
        start, stop = maps[0][0], min(max(span[1] for span in maps), len(lines))
        while stop > start + 1 and not lines[stop - 1].strip() and tokens[first].type != "fence":
            stop -= 1
        groups.append(_Group(start, stop, tokens[first:end]))
    return groups


def _render_groups(
    groups: list[_Group], lines: list[str], offset: int, env: dict[str, Any], reusable: dict[str, Rendered]
) -> Iterator[Block]:
    """Yield a block for each group. `offset` lines of the plan stand above `lines`."""
    for start, stop, tokens in groups:
        block_lines = lines[start:stop]
        content = reusable.get(context_of(tokens) + "\n".join(block_lines)) or render_block(
            tokens, block_lines, start, env
        )
        yield Block(offset + start + 1, offset + stop, content)


def _render_around_edit(source: Source, lines: list[str], previous: Document) -> Document | None:
    """Parse a window around the edit and reuse the other blocks. Return None if the edit may reach beyond it."""
    old_lines, blocks = body_lines(previous.source.lines), _body_blocks(previous)
    head, tail = common_ends(old_lines, lines)
    edited_lines = old_lines[head : len(old_lines) - tail] + lines[head : len(lines) - tail]
    # A fence or a closing tag can pair with one far above.
    if any(map(_PAIRING.search, edited_lines)):
        return None
    shift = len(lines) - len(old_lines)
    low = max(bisect_left(blocks, head + 1, key=lambda block: block.last) - CONTEXT_BLOCKS, 0)
    high = bisect_right(blocks, len(old_lines) - tail, key=lambda block: block.first) + 1
    if any(block.content.affects_others for block in blocks[low : high + 1]):
        return None
    start = blocks[low].first - 1 if low else 0
    window = lines[start : blocks[high].last + shift] if high < len(blocks) else lines[start:]
    groups = _parse(window, _parsing_env(source))
    # Once a block starts where one started before, all that follows parses as it did.
    if high < len(blocks):
        following = groups.pop() if groups else None
        if following is None or start + following.start + 1 != blocks[high].first + shift:
            return None
    reusable = _content_by_text(blocks[low:high], old_lines)
    fresh = list(_render_groups(groups, window, start, _inline_env(previous), reusable))
    if any(block.content.affects_others for block in fresh):
        return None
    moved = [block.shifted(shift) for block in blocks[high:]]
    return Document(source, [*blocks[:low], *fresh, *moved], definitions=previous.definitions)
