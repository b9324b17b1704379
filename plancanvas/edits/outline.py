"""The blocks of a Markdown document as a tree of line ranges. Lines count from 0, and a range excludes its stop."""

import re
from dataclasses import dataclass, field

from markdown_it.token import Token

from plancanvas.render.markdown import body_lines
from plancanvas.render.parser import plan_parser

LISTS = ("bullet_list", "ordered_list")
_MARKER = re.compile(r"[\s>]*(?P<number>\d{1,9})?(?P<sign>(?(number)[.)]|[-*+]))(?=\s|$)")
_NON_BLOCK_TOKENS = ("inline", "th_open", "td_open")


@dataclass(eq=False)
class Node:
    """One block. Its range leaves out trailing blank lines."""

    # The name of the markdown-it token, such as `paragraph` or `list_item`.
    kind: str
    start: int
    stop: int
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)


class Outline:
    def __init__(self, lines: list[str], format: str) -> None:
        """Parse the lines. A document that is not Markdown has no blocks."""
        self.lines = lines
        # Each block comes before those inside it.
        self.nodes: list[Node] = []
        # For each line, the blocks that it is in, outermost first.
        self.paths: list[list[Node]] = [[] for _ in lines]
        tokens: list[Token] = []
        if lines and format in ("markdown", "mdx"):
            parser = plan_parser()
            parser.block.parse("\n".join(body_lines(lines)) + "\n", parser, {"is_mdx": format == "mdx"}, tokens)
        opened: list[Node | None] = [None]
        for token in tokens:
            if token.nesting < 0:
                opened.pop()
                continue
            node = self._add(token, opened[-1]) if token.map and token.type not in _NON_BLOCK_TOKENS else opened[-1]
            if token.nesting > 0:
                opened.append(node)

    def _add(self, token: Token, parent: Node | None) -> Node:
        assert token.map
        start, stop = token.map[0], min(token.map[1], len(self.lines))
        while stop > start + 1 and is_blank(self.lines[stop - 1]):
            stop -= 1
        node = Node(token.type.removesuffix("_open"), start, stop, parent)
        self.nodes.append(node)
        if parent:
            parent.children.append(node)
        for line in range(start, stop):
            self.paths[line].append(node)
        return node

    def items_starting(self, line: int) -> list[Node]:
        """Return the list items that start on the line, outermost first. `- 1. Copy` starts two."""
        return [node for node in self.paths[line] if node.kind == "list_item" and node.start == line]

    def has_whole_blocks(self, start: int, stop: int) -> bool:
        """Return whether a block starts on the first line of the range, and one ends on its last."""
        starts_one = any(node.start == start for node in self.paths[start])
        return starts_one and any(node.stop == stop for node in self.paths[stop - 1])


def is_blank(line: str) -> bool:
    """Return whether the line is blank. An empty line of a quotation, which still has its `>`, is blank too."""
    return not line.strip(" \t>")


def list_marker(line: str, depth: int) -> re.Match[str] | None:
    """Find the `number` and `sign` of an item that starts on the line, after `depth` others that start there."""
    found = _MARKER.match(line)
    for _ in range(depth):
        found = found and _MARKER.match(line, found.end())
    return found
