"""What a save or a large plan costs, as a page without a browser sees it."""

import json
import time
from collections.abc import Iterator
from pathlib import Path

from contrib.bench.plans import MARKER, plan_of, table_of
from contrib.bench.side_by_side import Row, at_most
from contrib.bench.tools import Ours, alternating
from tests.support.pushes import Listener
from tests.support.reviewer import Reviewer


class Watched:
    """A plan with one connection to it."""

    def __init__(self, tool: Ours, name: str, text: str, others: dict[str, str] | None = None) -> None:
        """With `others`, it is one document of a folder."""
        self.text, self._saves = text, 0
        plan = tool.folder / name
        self.file = plan if others is None else plan / "plan.md"
        self.file.parent.mkdir(exist_ok=True)
        for path, other in {**(others or {}), self.file.name: text}.items():
            self.file.with_name(path).write_text(other)
        self.person = Reviewer(tool.open(plan))
        self.page = Listener(self.person, seconds=600)
        self.page.until_marked()

    def save(self) -> float:
        """Change one word, and return the time until the page has been sent its marks and placements."""
        self._saves += 1
        self.text = self.text.replace(f"{MARKER}{self._saves - 1}", f"{MARKER}{self._saves}")
        time.sleep(0.3)
        start = time.perf_counter()
        self.file.write_text(self.text)
        self.page.until_marked()
        return 1000 * (time.perf_counter() - start)


def in_a_folder(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    tool = Ours(scratch)
    try:
        others = {f"{n}.md": plan_of(kilobytes=10, start=9 * n).replace(MARKER, "") for n in range(1, 20)}
        many = Watched(tool, "many", plan_of(kilobytes=10), others)
        one = Watched(tool, "one.md", plan_of(kilobytes=10))
        times = alternating(rounds, many=many.save, one=one.save)
        figures = f"{times['many']:.0f}; {times['one']:.0f} ms"
        yield "A save in a folder of 20 documents; of a single one", figures, "", at_most(times, "many", "one", 2)
    finally:
        tool.stop()


def up_to_the_limits(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    """One run each, of a plan near the limit of 5 MB against one of a tenth of that size."""
    for name, text_of in (("prose", plan_of), ("a table", table_of)):
        seconds, memory = {}, {}
        for size, kilobytes in (("small", 480), ("large", 4800)):
            tool, text = Ours(scratch), text_of(kilobytes=kilobytes)
            try:
                start = time.perf_counter()
                Watched(tool, "plan.md", text)
                seconds[size], memory[size] = time.perf_counter() - start, tool.mebibytes()
            finally:
                tool.stop()
        figures = f"{seconds['large']:.1f}; {seconds['small']:.1f} s"
        yield f"Until all of {name} is sent, 4.8 MB; 0.48 MB", figures, "", at_most(seconds, "large", "small", 10)
        figures = f"{memory['large']:.0f}; {memory['small']:.0f} MiB"
        yield "Memory then", figures, "", at_most(memory, "large", "small", 10)


def long_life(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    tool = Ours(scratch)
    try:
        plan, daemon = Watched(tool, "plan.md", plan_of(lines=200)), tool.daemon()
        for number in range(1, 5101):
            plan.file.write_text(plan.text.replace(f"{MARKER}0", f"{MARKER}{number}"))
            plan.page.until_marked()
            plan.page.close()
            plan.page = Listener(plan.person)
            greeting = len(json.dumps(plan.page.until_marked()["state"]))
            if number in (100, 1100, 5100):
                held = f"{tool.mebibytes():.1f} MiB, {daemon.num_threads()} threads, {daemon.num_fds()} files"
                yield (
                    f"After {number:,} saves and reconnects",
                    f"{held}, {greeting / 1000:.0f} KB of state sent",
                    "",
                    "",
                )
    finally:
        tool.stop()
