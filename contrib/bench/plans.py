"""The plans that are measured: the example's sections again and again, each copy with its own words."""

import re
from itertools import count

from tests.support import EXAMPLE

MARKER = "MARKER"


def plan_of(*, lines: int = 0, kilobytes: int = 0, diagrams: bool = False, start: int = 0) -> str:
    """With `MARKER0` in a paragraph half way down, for the edit. Copies are numbered from `start`."""
    example = EXAMPLE.read_text()
    title, _, body = (example if diagrams else re.sub(r"```mermaid.*?```\n\n", "", example, flags=re.S)).partition("\n")
    copies, size = [], 0
    while size < kilobytes * 1024 or sum(copy.count("\n") for copy in copies) < lines:
        copies.append(
            re.sub(r"(?m)(?<=[a-z])(\.| \||)$(?<!python)(?<!sh)(?<!mermaid)", rf" {start + len(copies)}\1", body)
        )
        size += len(copies[-1])
    text = "".join(copies)
    if lines:
        text = "\n".join(text.split("\n")[: lines - 3]) + "\n"
    middle = text.index("\n## ", len(text) // 2)
    return f"{title}\n{text[:middle]}\nThe line that is edited: {MARKER}0.\n{text[middle:]}"


def table_of(*, kilobytes: int) -> str:
    rows = (f"| R-{n} | `queue/job_{n}.py` | Retries **{n % 9}** times | {n * 37 % 1000} ms |\n" for n in count())
    body, size = [], 0
    while size < kilobytes * 1024:
        body.append(next(rows))
        size += len(body[-1])
    return "# Jobs\n\n| Id | File | Policy | Budget |\n|---|---|---|---|\n" + "".join(body)
