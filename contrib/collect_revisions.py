"""Makes pairs of revisions for `evaluate_anchors` from the plans in a repository's history.

    python -m contrib.collect_revisions CLONE FOLDER

A line of prose is `kept` if it stands once in each revision. One that alone has given way to one other line, between
two kept ones, is `reworded`. One that has gone from between two, with no line like it left, is `deleted`.
No other line is judged, and none of the product's code takes part.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from pathlib import Path

_PLANS = re.compile(r"(?:^|/)(?:specs?|plans?|openspec/changes)/.*\.md$")
_LEAST_LIKENESS = 0.4


def prose_of(text: str) -> list[tuple[int, str]]:
    lines, is_code = [], False
    for number, line in enumerate(text.split("\n"), 1):
        is_fence = line.lstrip().startswith("```")
        is_code ^= is_fence
        if not (is_code or is_fence) and re.search(r"\w", line):
            lines.append((number, line.strip()))
    return lines


def fates(before: str, after: str) -> Iterator[dict[str, object]]:
    old, new = prose_of(before), prose_of(after)
    old_counts, new_counts = Counter(line for _, line in old), Counter(line for _, line in new)
    new_index = {line: index for index, (_, line) in enumerate(new)}
    kept = {index: new_index[line] for index, (_, line) in enumerate(old) if old_counts[line] == new_counts[line] == 1}
    for index, (number, line) in enumerate(old):
        gap = kept[index + 1] - kept[index - 1] - 1 if {index - 1, index + 1} <= kept.keys() else None
        if index in kept:
            yield {"fate": "kept", "before": [number] * 2, "after": [new[kept[index]][0]] * 2}
        elif gap == 1 and SequenceMatcher(None, line, new[kept[index - 1] + 1][1]).ratio() > _LEAST_LIKENESS:
            yield {"fate": "reworded", "before": [number] * 2, "after": [new[kept[index - 1] + 1][0]] * 2}
        elif gap == 0 and not get_close_matches(line, new_counts, 1, _LEAST_LIKENESS):
            yield {"fate": "deleted", "before": [number] * 2, "after": None}


def collect(clone: str, folder: Path) -> None:
    def git(*words: str) -> str:
        return subprocess.run(["git", "-C", clone, *words], capture_output=True, check=True, text=True).stdout

    edits = git("-c", "core.quotePath=off", "log", "--raw", "--no-abbrev", "--diff-filter=M", "--format=", "--", "*.md")
    for old, new, path in re.findall(r"^:\d+ \d+ (\w+) (\w+) M\t(.*)$", edits, re.M):
        if _PLANS.search(path):
            pair, before, after = folder / f"{old[:8]}-{new[:8]}", git("show", old), git("show", new)
            pair.mkdir(parents=True, exist_ok=True)
            (pair / "before.md").write_text(before)
            (pair / "after.md").write_text(after)
            (pair / "expected.jsonl").write_text("".join(f"{json.dumps(case)}\n" for case in fates(before, after)))


if __name__ == "__main__":
    collect(sys.argv[1], Path(sys.argv[2]))
