"""What a comment was pointed at, as that was when it was written. Its place is a `Span`, and is kept apart."""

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
    selector: str = ""
    tag: str = ""
    snippet: str = ""
    headings: tuple[str, ...] = ()
    selection: str | None = None
    # A table's row and column, by name.
    cell: tuple[str, str] | None = None
    # A diagram part's id and label.
    node: tuple[str, str] | None = None
    # In a folder, the document's path from there.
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
