"""The one type for what a check says about a place in the plan."""

from dataclasses import dataclass
from typing import Literal

from plancanvas.checks.files import as_words
from plancanvas.errors import Json
from plancanvas.review.source import Source, Span

# The page highlights all three. `open` reports only what is missing to the agent.
Status = Literal["found", "new", "missing"]


@dataclass(frozen=True)
class Finding:
    """A range of the plan and its status. The other fields say which code the range is about, where there is any."""

    span: Span
    # The words at `span`, as the person reads them.
    text: str
    status: Status
    # Relative to the repository's root. For a missing symbol or line, this is the file that lacks it.
    path: str = ""
    lines: tuple[int, int] | None = None
    symbol: str = ""
    # Where several files fit, each path with its line, or with 0 if no line is known.
    candidates: tuple[tuple[str, int], ...] = ()
    lacks: Literal["file", "lines", "symbol", ""] = ""
    # The existing file or symbol that is most like the missing one.
    nearest: str = ""

    def to_json(self, plan: str, source: Source) -> Json:
        """Return the finding as `refs` and `open` print it, with lines counted within its own document."""
        part = source.part_at(self.span.start_line)
        first, last = part.own_lines(self.span)
        required = {
            "text": self.text,
            "file": part.file_in(plan),
            "lines": {"start": first, "end": last},
            "status": self.status,
        }
        optional = {
            "path": as_words(self.path),
            "range": {"start": self.lines[0], "end": self.lines[1]} if self.lines else None,
            "symbol": self.symbol,
            "candidates": [as_words(path) for path, _ in self.candidates],
            "lacks": self.lacks,
            "nearest": as_words(self.nearest),
        }
        return required | {name: value for name, value in optional.items() if value}
