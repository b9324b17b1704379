"""How plancanvas holds up with large plans, many reviews and a long life."""

import statistics
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from contrib.bench.pages import OpenReview
from contrib.bench.plans import plan_of
from contrib.bench.side_by_side import Row, verdict
from contrib.bench.tools import Ours, alternating, milliseconds
from plancanvas.client.connection import Connection
from plancanvas.settings import Settings
from tests.support.reviewer import Reviewer, chat, comment

IDLE_SECONDS = 60
LONG_TASKS = """() => {
  window.longestTask = 0;
  const note = (list) => { longestTask = Math.max(longestTask, ...list.getEntries().map((task) => task.duration)); };
  new PerformanceObserver(note).observe({ type: "longtask" });
}"""
KEEP_SOCKET = "WebSocket = class extends WebSocket { constructor(url) { super(url); window.socket = this; } }"


def connect(tool: Ours) -> Connection:
    settings = Settings()
    settings.state_dir = tool.env["PLANCANVAS_STATE_DIR"]
    return Connection.open(settings)


def started(tool: Ours) -> tuple[Path, Reviewer]:
    """With one small review, which has been rendered."""
    plan, text = tool.prepare("small", plan_of(lines=200))
    plan.write_text(text)
    person = Reviewer(tool.open(plan))
    person.send(comment("Hello", 7))
    tool.run("await", plan)
    return plan, person


def large_plans(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    memory: dict[int, list[float]] = {100: [], 1000: []}

    def show(kilobytes: int) -> float:
        tool = Ours(scratch)
        try:
            started(tool)
            before = tool.mebibytes()
            review = OpenReview(browser, tool, "large", plan_of(kilobytes=kilobytes))
            memory[kilobytes].append(tool.mebibytes() - before)
            review.close()
            return review.first_load
        finally:
            tool.stop()

    times = alternating(rounds, small=lambda: show(100), large=lambda: show(1000))
    ratio = times["large"] / times["small"]
    wording = "{:.1f}x, about 10x allowed"
    yield (
        "First showing, 100 KB and 1 MB",
        f"{times['small']:.0f} and {times['large']:.0f} ms",
        "",
        verdict(ratio, wording, ratio < 11),
    )
    small, large = map(statistics.median, memory.values())
    yield (
        "Memory that each adds",
        f"{small:.1f} and {large:.1f} MiB",
        "",
        verdict(large / small, wording, large < 11 * small),
    )

    tool = Ours(scratch)
    try:
        plan, person = started(tool)
        connection = connect(tool)

        def deliver() -> None:
            person.send(chat("Still there?"))
            items = connection.call("await", {"file": str(plan)})["items"]
            connection.call("acknowledge", {"file": str(plan), "ids": [item["id"] for item in items]})

        calm = statistics.median(milliseconds(deliver) for _ in range(rounds))
        large_plan, text = tool.prepare("large", plan_of(kilobytes=1000))
        large_plan.write_text(text)
        with ThreadPoolExecutor() as pool:
            rendering, busy = pool.submit(Reviewer(tool.open(large_plan)).send, comment("Renders it", 7)), []
            while not rendering.done():
                busy.append(milliseconds(deliver))
        figures = f"{statistics.median(busy):.0f} ms, at worst {max(busy):.0f}"
        yield "Another review's feedback while 1 MB renders", figures, "", f"{calm:.0f} ms when calm"
    finally:
        tool.stop()


def many_comments(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    tool, text = Ours(scratch), plan_of(kilobytes=500)
    review = OpenReview(browser, tool, "plan", text)
    try:
        person = Reviewer(review.url)
        items = [number for number, line in enumerate(text.split("\n"), 1) if line.startswith("- [")]
        person.send(*(comment("A remark", line) for line in items[:: len(items) // 300][:300]))
        review.page.get_by_role("article").nth(299).wait_for()
        review.save()
        for frame in review.page.frames:
            frame.evaluate(LONG_TASKS)
        with ThreadPoolExecutor() as pool:
            is_done = threading.Event()
            stall = pool.submit(lambda: max(milliseconds(lambda: person.request("/health")) for _ in ticks(is_done)))
            shown = statistics.median(review.save(rest_ms=1500) for _ in range(rounds))
            is_done.set()
        longest = max(frame.evaluate("longestTask") for frame in review.page.frames)
        stalls = f"longest stall {longest:.0f} ms in the page, {stall.result():.0f} ms in the daemon"
        yield "Save until shown, 500 KB with 300 comments", f"{shown:.0f} ms", "", stalls
    finally:
        review.close()
        tool.stop()


def ticks(until: threading.Event) -> Iterator[None]:
    while not until.wait(0.05):
        yield


def many_reviews(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    tools = {"few": Ours(scratch, "few"), "many": Ours(scratch, "many")}
    try:
        reviews = {name: started(tool) for name, tool in tools.items()}
        connection = connect(tools["many"])
        for number in range(1000):
            plan = tools["many"].folder / f"{number}.md"
            plan.write_text(f"# Plan {number}\n")
            Reviewer(connection.call("open", {"file": str(plan)})["url"]).send(*[chat("A remark")] * 10)
            items = connection.call("await", {"file": str(plan)})["items"]
            connection.call("acknowledge", {"file": str(plan), "ids": [item["id"] for item in items]})
            connection.call("end", {"file": str(plan)})

        def receive(name: str) -> float:
            reviews[name][1].send(chat("Hello"))
            return milliseconds(lambda: tools[name].run("await", reviews[name][0], "--reply", "Noted"))

        def hook(name: str) -> float:
            tools[name].run("reply", reviews[name][0], "Noted")
            return milliseconds(lambda: tools[name].run("hook", "stop", stdin="{}"))

        def reopen(name: str) -> float:
            return milliseconds(lambda: tools[name].open(reviews[name][0]))

        for label, work in (("`open`", reopen), ("`await`", receive), ("Stop hook", hook)):
            times = alternating(3 * rounds, few=lambda work=work: work("few"), many=lambda work=work: work("many"))
            is_met = verdict(times["few"], "{:.0f} ms with one review", times["many"] < 1.1 * times["few"])
            yield f"{label} with 1,000 reviews and 10,000 messages", f"{times['many']:.0f} ms", "", is_met
    finally:
        for tool in tools.values():
            tool.stop()


def dead_agent(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    tool = Ours(scratch)
    review = OpenReview(browser, tool, "plan", plan_of(lines=200))
    try:
        # Spread over a second, so that the deaths do not keep step with the daemon's check.
        times = [review.lose_agent(after_ms=1000 * number / rounds) for number in range(rounds)]
        figures = f"{statistics.median(times):.0f} ms, at worst {max(times):.0f}"
        yield "The agent's death until the page says so", figures, "", verdict(0, "within 3 s", max(times) < 3000)
    finally:
        review.close()
        tool.stop()


def long_life(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    tool = Ours(scratch)
    review = OpenReview(browser, tool, "plan", plan_of(lines=200))
    waiter, daemon = tool.start("await", review.plan), tool.daemon()
    try:
        review.page.wait_for_timeout(2000)
        used, start = sum(daemon.cpu_times()[:2]), time.monotonic()
        review.page.wait_for_timeout(IDLE_SECONDS * 1000)
        share = 100 * (sum(daemon.cpu_times()[:2]) - used) / (time.monotonic() - start)
        yield "Idle, with a tab and a waiter", f"{share:.2f}% of a core", "", verdict(0, "under 0.2%", share < 0.2)

        # A tab's own way back, without the cost of loading the page a thousand times.
        review.page.context.add_init_script(KEEP_SOCKET)
        review.load()
        samples = []
        for number in range(1, 1101):
            review.save(rest_ms=0)
            review.page.evaluate("socket.close()")
            if number in (100, 1100):
                review.page.wait_for_timeout(1000)
                samples.append((tool.mebibytes(), daemon.num_threads(), daemon.num_fds()))
        before, after = (f"{memory:.1f} MiB, {threads} threads, {files} files" for memory, threads, files in samples)
        yield "After 100 saves and reconnects", before, "", ""
        yield "After 1,000 more", after, "", ""
    finally:
        review.close()
        tool.stop()
        waiter.communicate()
