"""An anchor describes what a comment points at, as that was when the comment was written.

The comment's place in the source is no part of its anchor. That is a `Span`, which is followed across revisions.
"""

from dataclasses import dataclass
from typing import NotRequired, TypedDict


class TextRange(TypedDict):
    text: str


class Cell(TypedDict):
    row: str
    column: str


class Node(TypedDict):
    id: str
    label: str


class AnchorJson(TypedDict):
    selector: str
    tag: str
    snippet: str
    headings: list[str]
    textRange: NotRequired[TextRange]
    cell: NotRequired[Cell]
    node: NotRequired[Node]
    file: NotRequired[str]


@dataclass(frozen=True)
class Anchor:
    """The element that was pointed at, the start of its text, and the headings above it."""

    selector: str = ""
    tag: str = ""
    snippet: str = ""
    headings: tuple[str, ...] = ()
    # The selected words, if the person selected some and did not point at a whole element.
    selection: str | None = None
    # The names of a table cell's row and column.
    cell: tuple[str, str] | None = None
    # The id and label of a part of a diagram.
    node: tuple[str, str] | None = None
    # The document's path from the plan's folder. A one-file plan leaves it empty.
    file: str = ""

    def to_json(self) -> AnchorJson:
        fields = AnchorJson(selector=self.selector, tag=self.tag, snippet=self.snippet, headings=list(self.headings))
        if self.selection is not None:
            fields["textRange"] = TextRange(text=self.selection)
        if self.cell:
            fields["cell"] = Cell(row=self.cell[0], column=self.cell[1])
        if self.node:
            fields["node"] = Node(id=self.node[0], label=self.node[1])
        if self.file:
            fields["file"] = self.file
        return fields

    @classmethod
    def from_json(cls, fields: AnchorJson) -> "Anchor":
        selection, cell, node = fields.get("textRange"), fields.get("cell"), fields.get("node")
        return cls(
            selector=fields["selector"],
            tag=fields["tag"],
            snippet=fields["snippet"],
            headings=tuple(fields["headings"]),
            selection=selection["text"] if selection else None,
            cell=(cell["row"], cell["column"]) if cell else None,
            node=(node["id"], node["label"]) if node else None,
            file=fields.get("file", ""),
        )
