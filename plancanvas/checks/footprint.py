"""A plan's footprint: the files that it plainly says it will create, change or delete."""

from dataclasses import dataclass
from typing import Literal

from plancanvas.checks.files import RepositoryFiles
from plancanvas.checks.mentions import Mention
from plancanvas.checks.paths import possible_paths
from plancanvas.errors import Json
from plancanvas.plan.assets import Surroundings
from plancanvas.review.source import Source, Span

Action = Literal["create", "change", "delete"]


@dataclass(frozen=True)
class PlannedFile:
    # Relative to the repository's root. A folder ends in `/`.
    path: str
    intent: Action
    # Each place in the plan's text that lists the file, in reading order.
    spans: tuple[Span, ...]

    def to_json(self, plan: str, source: Source) -> Json:
        """Return the entry as `refs` prints it, with lines counted within their own document."""
        lines = []
        for span in self.spans:
            part = source.part_at(span.start_line)
            first, last = part.own_lines(span)
            lines.append({"file": part.file_in(plan), "start": first, "end": last})
        return {"path": self.path, "intent": self.intent, "lines": lines}


def footprint_of(
    mentions: list[Mention], around: Surroundings, files: RepositoryFiles | None = None
) -> list[PlannedFile]:
    """Return the footprint, in the order in which the plan first lists each file."""
    files = files or RepositoryFiles(around.root)
    listed: dict[str, list[Mention]] = {}
    for mention in mentions:
        if mention.intent in ("create", "change", "write", "delete") and not (mention.is_symbol or mention.is_hedged):
            possible = possible_paths(mention, around)
            for path in ([path for path in possible if files.has(path)] or possible)[:1]:
                listed.setdefault(path, []).append(mention)
    return [
        PlannedFile(path, _action(each[0], files.has(path)), tuple(mention.span for mention in each))
        for path, each in listed.items()
    ]


def _action(mention: Mention, exists: bool) -> Action:
    if mention.intent in ("create", "change", "delete"):
        return mention.intent
    return "change" if exists else "create"
