"""Looks for text whose cost grows faster than its length, or that crashes, in all that reads a plan.

python -m contrib.fuzz_time [--seed N] [--cases N]
"""

import argparse
import random
import time
from collections.abc import Callable

from plancanvas.checks.mentions import mentions_in
from plancanvas.compare.carry import Comparison
from plancanvas.compare.changes import list_changes
from plancanvas.compare.segments import Segmented
from plancanvas.host.budget import OverBudget, within
from plancanvas.render.chat import render_message
from plancanvas.review.ticks import quick_departure

ATOMS = [
    *"*_~`$[]()<>!#|\\&:;@./-=+^{}%\"' \t\n",
    "a",
    "1",
    "中",
    "\u202e",
    "**",
    "[[",
    "]]",
    "](",
    "![",
    "\n\n",
    "\n> ",
]
ATOMS += [
    "\n- ",
    "\n  ",
    "- [ ] ",
    "\n```\n",
    "\n```c\n",
    "\n---\n",
    "\n|-|\n",
    "$$",
    "\\frac",
    "<a ",
    "<div>",
    "</div>",
]
ATOMS += [
    "<task>",
    "<!--",
    "[^",
    "[!",
    "www.",
    "http://",
    "a.py",
    "src/",
    "C:\\",
    "__a",
    "a: ",
    "todos:\n",
    "f()",
    "&#",
]
CAP_SECONDS = 20
# Four times the text may cost this many times as much, once the cost can be told from noise.
MAX_GROWTH = 9
NOISE_SECONDS = 0.1


def _compared(format: str) -> Callable[[str], object]:
    return lambda text: list_changes(Comparison(Segmented(text, format), Segmented(f"b{text}b", format)))


READERS: dict[str, Callable[[str], object]] = {
    "markdown": _compared("markdown"),
    "html": _compared("html"),
    "mentions": lambda text: mentions_in(Segmented(text)),
    "message": render_message,
    # This runs on the daemon's loop, where no budget can stop it.
    "ticks": lambda text: quick_departure(f"- [ ] {text}".encode(), f"- [x] {text}".encode(), (1,)),
}


def pattern(chance: random.Random) -> Callable[[int], str]:
    """A few atoms, over and over, between two other runs of them."""
    head, body, tail = ("".join(chance.choices(ATOMS, k=chance.randint(least, 3))) for least in (0, 1, 0))
    return lambda characters: head + body * (characters // len(body)) + tail


def seconds(read: Callable[[str], object], text: str) -> float:
    start = time.thread_time()
    try:
        within(CAP_SECONDS, lambda: read(text))
    except OverBudget:
        return CAP_SECONDS
    return time.thread_time() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m contrib.fuzz_time")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=500)
    arguments = parser.parse_args()
    chance, found = random.Random(arguments.seed), 0
    for _ in range(arguments.cases):
        text_of = pattern(chance)
        for name, read in READERS.items():
            long = seconds(read, text_of(8_000))
            if long > NOISE_SECONDS and long > MAX_GROWTH * (short := seconds(read, text_of(2_000))):
                found += 1
                print(f"{name}: {short:.2f} s, then {long:.2f} s: {text_of(12)!r}", flush=True)
    print(f"{found} of {arguments.cases * len(READERS)} runs grew faster than their text")
