"""What a save costs in a large plan, as a page without a browser sees it."""

import json
import os
import statistics
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from contrib.bench.growth import started
from contrib.bench.plans import MARKER, commented_lines, plan_of, rewritten, table_of
from contrib.bench.side_by_side import Row, at_most
from contrib.bench.tools import Ours, alternating
from plancanvas.jobs.runner import LINGER_SECONDS
from tests.support.pushes import Listener
from tests.support.reviewer import Reviewer, comment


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

    def save(self, text: str = "") -> float:
        """By default of one changed word, until the page has been sent its marks and placements."""
        self._saves += 1
        self.text = text or self.text.replace(f"{MARKER}{self._saves - 1}", f"{MARKER}{self._saves}")
        time.sleep(0.3)
        start = time.perf_counter()
        self.file.write_text(self.text)
        self.page.until_marked()
        return 1000 * (time.perf_counter() - start)

    def go_through_rounds(self, comments: int) -> None:
        """Ten, after each of which the agent rewords three of the items that were commented on."""
        for number in range(10):
            lines, numbers = self.text.split("\n"), commented_lines(self.text, 300)[number::10]
            self.person.send(
                *(comment("A remark", line) for line in numbers[: comments // 10]), {"kind": "chat", "text": "So"}
            )
            for line in numbers[::10]:
                lines[line - 1] += " As you asked."
            self.save("\n".join(lines).replace(f"{MARKER}{self._saves}", f"{MARKER}{self._saves + 1}"))


def with_comments(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    tool = Ours(scratch)
    try:
        plans = {name: Watched(tool, f"{name}.md", plan_of(kilobytes=1000)) for name in ("with", "without")}
        plans["with"].go_through_rounds(300)
        plans["without"].go_through_rounds(0)
        times = alternating(rounds, **{name: plan.save for name, plan in plans.items()})
        label = "of 1 MB with 300 comments on 10 revisions; without"
        yield (
            f"A save {label}",
            f"{times['with']:.0f}; {times['without']:.0f} ms",
            "",
            at_most(times, "with", "without", 2),
        )
        times = {name: plan.save(rewritten(plan.text)) for name, plan in plans.items()}
        yield (
            f"A rewrite {label}",
            f"{times['with']:.0f}; {times['without']:.0f} ms",
            "",
            at_most(times, "with", "without", 2),
        )
    finally:
        tool.stop()


def shapes(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    tool = Ours(scratch)
    try:
        table = Watched(tool, "table.md", table_of(kilobytes=1000))

        def add_row(number: int) -> tuple[float, int]:
            before, middle = table.page.bytes_received, table.text.index("\n", len(table.text) // 2)
            took = table.save(f"{table.text[:middle]}\n| new {number} | a | b | c |{table.text[middle:]}")
            return took, table.page.bytes_received - before

        took, sent = map(statistics.median, zip(*map(add_row, range(rounds)), strict=True))
        yield "One row added to a table of 1 MB", f"{took:.0f} ms, {sent / 1000:.0f} KB sent", "", ""
        table.page.close()

        tool.run("forget", table.file)
        start = time.perf_counter()
        table = Watched(tool, "large-table.md", table_of(kilobytes=4800))
        yield (
            "A table of 5 MB, until all is sent",
            f"{time.perf_counter() - start:.1f} s, {tool.mebibytes():.0f} MiB",
            "",
            "",
        )
        tool.run("forget", table.file)

        page = "".join(f"<p>{os.urandom(100).hex()}</p>" for _ in range(5000))
        line = Watched(tool, "line.html", f"<h1>{MARKER}0</h1>{page}<p>{MARKER}0</p>")
        line.save()
        stored = tool.stored("SELECT length(data) FROM revisions WHERE number = 2")
        yield "Stored for a save of 1 MB of HTML on one line", f"{stored} bytes", "", ""

        others = {
            f"{number}.md": plan_of(kilobytes=10, start=9 * number).replace(MARKER, "") for number in range(1, 200)
        }
        folders = {
            "many": Watched(tool, "many", plan_of(kilobytes=10), others),
            "one": Watched(tool, "one", plan_of(kilobytes=10), {}),
        }
        times = alternating(rounds, **{name: partial(Watched.save, plan) for name, plan in folders.items()})
        yield "A save of one of 200 documents; of the only one", f"{times['many']:.0f}; {times['one']:.0f} ms", "", ""
    finally:
        tool.stop()


def memory_given_back(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    tool = Ours(scratch)
    try:
        started(tool)
        sizes = {"fresh": tool.mebibytes()}
        large = Watched(tool, "large.md", plan_of(kilobytes=4800))
        large.save()
        peak = tool.mebibytes()
        large.page.close()
        time.sleep(LINGER_SECONDS + 6)
        sizes["after"] = tool.mebibytes()
        figures = f"{sizes['fresh']:.1f}, {peak:.0f}, {sizes['after']:.1f} MiB"
        yield "Memory before, with and after a plan of 5 MB", figures, "", at_most(sizes, "after", "fresh", 1.2)
    finally:
        tool.stop()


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
