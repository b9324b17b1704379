"""What a comparison gives."""

from typing import Literal, NotRequired, TypedDict

from plancanvas.review.source import Span

DiffPart = tuple[Literal["same", "del", "ins"], str]


class WordChange(TypedDict):
    """The new text at `span` stands where `deleted` stood."""

    span: Span
    deleted: str


class ShownEdit(TypedDict):
    """The words at `span` stand where the page showed `deleted`.

    `markup` is what changed there that is not words, before and after. In a row, the edit is in the cell of that
    index, or with `isOwnCell` it is a cell that stood before that one.
    """

    span: Span
    deleted: str
    markup: NotRequired[tuple[str, str]]
    cell: NotRequired[int]
    isOwnCell: NotRequired[bool]


class Change(TypedDict):
    """`lines` are in the new revision and `was` in the old. Removed text stood `after` a line of the new.

    `span` and `wasSpan` say the same to the column, since an HTML plan can be one line; for removed text, `span` is
    empty. `edits` are those of the source, and `shown` those of the page.
    """

    kind: Literal["added", "changed", "moved", "removed"]
    lines: NotRequired[tuple[int, int]]
    was: NotRequired[tuple[int, int]]
    after: NotRequired[int]
    span: NotRequired[Span]
    wasSpan: NotRequired[Span]
    edits: list[WordChange]
    shown: NotRequired[list[ShownEdit]]
