"""Measures how well comments follow their text between two revisions.

    python -m contrib.evaluate_anchors FOLDER [--reverse] [--misses] [--language zh|ja|other]

FOLDER holds one folder per pair, with before.md, after.md and expected.jsonl. Each line of the last is
{"fate", "before": [first, last], "after": [first, last] or null}. A comment on the lines `before` is right
if it starts within `after` (or is detached, where that is null), and wrong if it is placed anywhere else.
"""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path

from plancanvas.compare.carry import Comparison
from plancanvas.compare.segments import Segmented
from plancanvas.plan.file import plan_text
from plancanvas.review.source import Span


def language_of(text: str) -> str:
    """`ja` or `zh` where more than one character in twenty is of its script."""
    scripts = {"ja": "[\u3040-\u30ff]", "zh": "[\u4e00-\u9fff]"}
    return next((name for name, script in scripts.items() if len(re.findall(script, text)) > len(text) / 20), "other")


def evaluate(
    folder: Path, reverse: bool = False, show_misses: bool = False, language: str = ""
) -> dict[str, Counter[str]]:
    tally: dict[str, Counter[str]] = {"kept": Counter(), "other": Counter()}
    origin, target = ("after", "before") if reverse else ("before", "after")
    for expected in sorted(folder.glob("*/expected.jsonl")):
        old, new = (Segmented(plan_text((expected.parent / f"{side}.md").read_bytes())) for side in (origin, target))
        if language not in ("", language_of(old.text)):
            continue
        comparison = Comparison(old, new)
        for case in map(json.loads, expected.read_text().splitlines()):
            if case[origin] is None:
                continue
            placed = comparison.carry(Span.of_lines(*case[origin]))
            outcome = judge(placed, case[target])
            tally["kept" if case["fate"] == "kept" else "other"][outcome] += 1
            if show_misses and outcome != "right":
                print(outcome, expected.parent.name, case, placed)
    return tally


def judge(placed: Span | None, expected: list[int] | None) -> str:
    if placed is None:
        return "detached" if expected else "right"
    return "right" if expected and expected[0] <= placed.start_line <= expected[1] else "wrong"


def meets_targets(tally: dict[str, Counter[str]]) -> bool:
    kept, other = tally["kept"], tally["other"]
    return (
        kept["right"] >= 0.999 * kept.total()
        and other["right"] >= 0.99 * other.total()
        and other["wrong"] <= 0.005 * other.total()
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--reverse", action="store_true", help="carry from after.md back to before.md")
    parser.add_argument("--misses", action="store_true", help="list each case that is not right")
    parser.add_argument("--language", choices=["zh", "ja", "other"], default="", help="only the plans in it")
    arguments = parser.parse_args()
    tally = evaluate(arguments.folder, arguments.reverse, arguments.misses, arguments.language)
    if not all(tally.values()):
        parser.error(f"{arguments.folder} holds no revision pairs")
    for name, counts in tally.items():
        total = counts.total()
        shares = (f"{counts[key]} {key} ({counts[key] / total:.2%})" for key in ("right", "wrong", "detached"))
        print(f"{name}: {total} blocks, {', '.join(shares)}")
    return 0 if meets_targets(tally) else 1


if __name__ == "__main__":
    sys.exit(main())
