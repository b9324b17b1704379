"""How soon a plan is readable, and how the page holds up under a large one."""

import functools
import http.server
import threading
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin

from contrib.bench.pages import OpenReview
from contrib.bench.plans import FIRST, commented_lines, plan_of
from contrib.bench.side_by_side import Row, at_most
from contrib.bench.tools import Lavish, Ours, alternating
from tests.support.reviewer import Reviewer, comment

LONG_TASKS = """() => {
  window.longestTask = 0;
  const note = (list) => { longestTask = Math.max(longestTask, ...list.getEntries().map((task) => task.duration)); };
  window.observer ??= new PerformanceObserver(note);
  observer.observe({ type: "longtask" });
}"""


class _Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def opening(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    tools = Ours(scratch), Lavish(scratch)
    files = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Quiet, directory=tools[1].folder))
    threading.Thread(target=files.serve_forever, daemon=True).start()
    try:
        ours, theirs = (OpenReview(browser, tool, "plan", plan_of(lines=200)) for tool in tools)
        times = alternating(
            rounds,
            ours=lambda: ours.load(empties_cache=True),
            covered=lambda: theirs.load(theirs.marker, empties_cache=True),
            theirs=lambda: theirs.load(empties_cache=True),
        )
        theirs_ms = f"{times['covered']:.0f} ms under its cover, {times['theirs']:.0f} ms uncovered"
        yield (
            "New tab until readable, empty cache",
            f"{times['ours']:.0f} ms",
            theirs_ms,
            at_most(times, "ours", "covered", 1),
        )
        static = f"http://127.0.0.1:{files.server_port}/{theirs.plan.name}"
        theirs.plan.with_name("framed.html").write_text(f'<iframe sandbox="allow-scripts" src="{static}"></iframe>')
        times = alternating(
            rounds,
            ours=ours.load,
            static=lambda: theirs.load(theirs.marker, url=static),
            framed=lambda: theirs.load(theirs.marker, url=urljoin(static, "framed.html")),
        )
        yield "The same, warm cache; against a static file", *_figures(times, "ours", "static", 2)
        yield "That file in a bare sandboxed frame", *_figures(times, "framed", "static", 2)
        drawn = OpenReview(browser, tools[0], "drawn", plan_of(lines=200, diagrams=True))
        times = alternating(rounds, text=drawn.load, drawn=lambda: drawn.load("diagram"))
        yield "The same, with diagrams", f"{times['text']:.0f} ms", "", f"first diagram at {times['drawn']:.0f} ms"
        for review in (ours, theirs, drawn):
            review.close()
    finally:
        files.shutdown()
        for tool in tools:
            tool.stop()


def first_screen(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    """Each in a daemon that has never seen it, in a tab that goes there just after `open`."""
    whole: dict[str, list[float]] = {}

    def show(name: str, plan: str | dict[str, str]) -> float:
        tool = Ours(scratch)
        try:
            OpenReview(browser, tool, "small", plan_of(lines=200)).close()
            review = OpenReview(browser, tool, name, plan)
            whole.setdefault(name, []).append(review.since_navigation("approvable"))
            first = review.since_navigation(FIRST)
            review.close()
            return first
        finally:
            tool.stop()

    plans: dict[str, str | dict[str, str]] = {"usual": plan_of(kilobytes=16), "large": plan_of(kilobytes=1000)}
    plans["one"], plans["folder"] = (
        {f"{n}.md": plan_of(kilobytes=10, start=9 * n) for n in range(count)} for count in (1, 200)
    )
    times = alternating(rounds, **{name: functools.partial(show, name, plan) for name, plan in plans.items()})
    yield "First screen of 1 MB; against 16 KB", *_figures(times, "large", "usual", 3)
    yield "First screen of 200 documents; against one", *_figures(times, "folder", "one", 2)
    for name, label in (("large", "1 MB"), ("folder", "200 documents")):
        yield (
            f"Until all of {label} can be commented on",
            f"{sorted(whole[name])[len(whole[name]) // 2]:.0f} ms",
            "",
            "",
        )


def interaction(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    tool, text = Ours(scratch), plan_of(kilobytes=1000)
    review = OpenReview(browser, tool, "plan", text)
    page = review.page

    def typing() -> None:
        page.click(tool.message_box)
        page.keyboard.type("Do the backfill before the cut-over.", delay=40)

    def scrolling() -> None:
        page.mouse.move(600, 450)
        for distance in [300] * 20 + [200_000, -50_000]:
            page.mouse.wheel(0, distance)
            page.wait_for_timeout(50)

    def pointing() -> None:
        page.mouse.move(500, 200)
        page.mouse.move(600, 800, steps=40)
        for height in (300, 450, 600):
            page.mouse.click(520, height)
            page.wait_for_timeout(300)
            page.keyboard.type("Why?", delay=40)
            page.keyboard.press("Escape")
            page.wait_for_timeout(300)

    try:
        Reviewer(review.url).send(*(comment("A remark", line) for line in commented_lines(text, 300)))
        page.locator("#timeline article").nth(299).wait_for()
        for name, act in (("typing", typing), ("scrolling", scrolling), ("pointing", pointing)):
            page.wait_for_timeout(3000)
            for frame in page.frames:
                frame.evaluate(LONG_TASKS)
            act()
            page.wait_for_timeout(500)
            longest = max(frame.evaluate("longestTask") for frame in page.frames)
            figure = f"{longest:.0f} ms" if longest else "none over 50 ms"
            yield f"Longest task while {name}, 1 MB with 300 comments", figure, "", "**missed**" if longest else "met"
    finally:
        review.close()
        tool.stop()


def _figures(times: dict[str, float], ours: str, other: str, allowed: float) -> Row:
    return f"{times[ours]:.0f} ms; {times[other]:.0f} ms", "", at_most(times, ours, other, allowed)
