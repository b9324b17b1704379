"""How plancanvas holds up with many reviews, a dead agent, and nothing to do."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from contrib.bench.pages import OpenReview
from contrib.bench.plans import plan_of
from contrib.bench.side_by_side import Row, verdict
from contrib.bench.tools import Ours, alternating, milliseconds
from plancanvas.client import calls
from plancanvas.client.connection import Connection
from plancanvas.host.settings import Settings
from tests.support.reviewer import Reviewer, chat, comment

IDLE_SECONDS = 60


def connect(tool: Ours) -> Connection:
    settings = Settings()
    settings.state_dir = tool.env["PLANCANVAS_STATE_DIR"]
    return calls.connect(settings)


def started(tool: Ours) -> tuple[Path, Reviewer]:
    """With one small review, which has been rendered."""
    plan, text = tool.prepare("small", plan_of(lines=200))
    plan.write_text(text)
    person = Reviewer(tool.open(plan))
    person.send(comment("Hello", 7))
    tool.run("await", plan)
    return plan, person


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


def idle(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    tool = Ours(scratch)
    review = OpenReview(browser, tool, "plan", plan_of(lines=200))
    waiter, daemon = tool.start("await", review.plan), tool.daemon()
    try:
        review.page.wait_for_timeout(2000)
        used, start = sum(daemon.cpu_times()[:2]), time.monotonic()
        review.page.wait_for_timeout(IDLE_SECONDS * 1000)
        share = 100 * (sum(daemon.cpu_times()[:2]) - used) / (time.monotonic() - start)
        yield "Idle, with a tab and a waiter", f"{share:.2f}% of a core", "", verdict(0, "under 0.2%", share < 0.2)
    finally:
        review.close()
        tool.stop()
        waiter.communicate()
