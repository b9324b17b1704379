"""What a slow plan costs another review."""

import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from contrib.bench.growth import connect, started
from contrib.bench.plans import plan_of, table_of
from contrib.bench.side_by_side import Row, at_most
from contrib.bench.tools import Ours, milliseconds
from tests.support.pushes import Listener
from tests.support.reviewer import Reviewer, comment
from tests.support.slow_plans import BRACKETS, SLOW_FENCE

# Between two Sends, so that they are spread over the slow work and do not crowd it out.
_PAUSE_SECONDS = 0.02


def beside_slow_plans(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    slow = {
        "a fence that Pygments chokes on": f"# Plan\n\n{SLOW_FENCE}",
        "1 MB of brackets": "# Plan\n\n" + f"{BRACKETS}\n\n" * (1_000_000 // len(BRACKETS)),
        "1 MB of prose": plan_of(kilobytes=1000),
        "a table of 5 MB": table_of(kilobytes=4800),
    }
    tool = Ours(scratch)
    try:
        plan, person = started(tool)
        connection, other = connect(tool), tool.folder / "slow.md"

        def send() -> float:
            def deliver() -> None:
                person.send(comment("Still there?", 7))
                delivered.extend(connection.call("await", {"file": str(plan)})["items"])

            delivered: list[dict] = []
            time.sleep(_PAUSE_SECONDS)
            took = milliseconds(deliver)
            connection.call("acknowledge", {"file": str(plan), "ids": [item["id"] for item in delivered]})
            return took

        def render(text: str) -> None:
            other.write_text(text)
            page = Listener(Reviewer(tool.open(other)), seconds=600)
            page.until_marked()
            page.close()

        for name, text in slow.items():
            calm, busy = [send() for _ in range(3 * rounds)], []
            with ThreadPoolExecutor() as pool:
                rendering = pool.submit(render, text)
                while not rendering.done():
                    busy.append(send())
                rendering.result()
            tool.run("forget", other)
            times = {"busy": statistics.median(busy), "calm": statistics.median(calm)}
            figures = "{:.1f} ms, at worst {:.0f}; calm {:.1f} ms, at worst {:.0f}"
            figures = figures.format(times["busy"], max(busy), times["calm"], max(calm))
            yield f"Another review's Send beside {name}", figures, "", at_most(times, "busy", "calm", 3)
    finally:
        tool.stop()
