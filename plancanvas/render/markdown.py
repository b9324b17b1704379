"""Renders a Markdown plan. Given the previous revision, it redoes only what an edit can have touched."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from markdown_it.token import Token

from plancanvas.render import raw_html
from plancanvas.render.blocks import context_of, written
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
    document = previous and _patch(source, lines, previous)
    if document is None:
        env = _parsing_env(source)
        groups = _parse(lines, env)
        document = Document(source, [], definitions=_definitions(env))
        known = _by_text(previous) if previous and previous.definitions == document.definitions else {}
        document.blocks = list(_write(groups, lines, 0, _env(document), known))
    if head:
        document.blocks.insert(0, Block(1, len(head), render_front_matter(head)))
        document.declared_title = declared_title(head)
    return document


def body_lines(lines: list[str]) -> list[str]:
    """What the parser is given: the same lines, without front matter."""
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


def _by_text(document: Document) -> dict[str, Rendered]:
    lines = body_lines(document.source.lines)
    return _known(_body_blocks(document), lines)


def _known(blocks: list[Block], lines: list[str]) -> dict[str, Rendered]:
    return {content.context + "\n".join(lines[first - 1 : last]): content for first, last, content in blocks}


def _definitions(env: dict[str, Any]) -> dict[str, Any]:
    links = {label: link | {"map": None} for label, link in env.get("references", {}).items()}
    return {"links": links, "footnotes": set(env.get("footnotes", {}).get("refs", ()))}


def _parsing_env(source: Source) -> dict[str, Any]:
    return {"is_mdx": source.format == "mdx"}


def _env(document: Document) -> dict[str, Any]:
    footnotes = {"refs": dict.fromkeys(document.definitions["footnotes"], -1)}
    return {"references": document.definitions["links"], "footnotes": footnotes}


def _parse(lines: list[str], env: dict[str, Any]) -> list[_Group]:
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


def _write(
    groups: list[_Group], lines: list[str], offset: int, env: dict[str, Any], known: dict[str, Rendered]
) -> Iterator[Block]:
    for start, stop, tokens in groups:
        own = lines[start:stop]
        content = known.get(context_of(tokens) + "\n".join(own)) or written(tokens, own, start, env)
        yield Block(offset + start + 1, offset + stop, content)


def _patch(source: Source, lines: list[str], previous: Document) -> Document | None:
    """Parses a window around the edit. None where the edit may reach beyond it."""
    old_lines, blocks = body_lines(previous.source.lines), _body_blocks(previous)
    head, tail = common_ends(old_lines, lines)
    # A fence or a closing tag can pair with one far above.
    if any(map(_PAIRING.search, old_lines[head : len(old_lines) - tail] + lines[head : len(lines) - tail])):
        return None
    shift = len(lines) - len(old_lines)
    low = max(bisect_left(blocks, head + 1, key=lambda block: block.last) - CONTEXT_BLOCKS, 0)
    high = bisect_right(blocks, len(old_lines) - tail, key=lambda block: block.first) + 1
    if any(block.content.reaches_out for block in blocks[low : high + 1]):
        return None
    start = blocks[low].first - 1 if low else 0
    window = lines[start : blocks[high].last + shift] if high < len(blocks) else lines[start:]
    groups = _parse(window, _parsing_env(source))
    # Once a block starts where one started before, all that follows parses as it did.
    if high < len(blocks) and (not groups or start + groups.pop().start + 1 != blocks[high].first + shift):
        return None
    known = _known(blocks[low:high], old_lines)
    fresh = list(_write(groups, window, start, _env(previous), known))
    if any(block.content.reaches_out for block in fresh):
        return None
    moved = [block.shifted(shift) for block in blocks[high:]]
    return Document(source, [*blocks[:low], *fresh, *moved], definitions=previous.definitions)
