"""The figures that are compared with lavish-axi."""

from collections.abc import Iterator
from pathlib import Path

from contrib.bench.pages import OpenReview
from contrib.bench.plans import plan_of
from contrib.bench.tools import Lavish, Ours, alternating, milliseconds
from tests.support import until
from tests.support.reviewer import Reviewer, comment

Row = tuple[str, ...]


def verdict(figure: float, wording: str, is_met: bool) -> str:
    return f"{wording.format(figure)}: {'met' if is_met else '**missed**'}"


def at_most(figures: dict[str, float], ours: str, other: str, allowed: float) -> str:
    ratio = figures[ours] / figures[other]
    return verdict(ratio, f"{{:.2f}}x, {allowed}x allowed", ratio <= allowed)


def faster(times: dict[str, float], wanted: int) -> Row:
    ratio = times["theirs"] / times["ours"]
    return (
        f"{times['ours']:.0f} ms",
        f"{times['theirs']:.0f} ms",
        verdict(ratio, f"{{:.1f}}x faster, {wanted}x wanted", ratio >= wanted),
    )


def near_floor(ours: float, floor: float) -> str:
    return verdict(ours / floor, f"{{:.2f}}x the floor of {floor:.0f} ms, 1.25x allowed", ours <= 1.25 * floor)


def commands(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    ours, theirs = Ours(scratch), Lavish(scratch)
    plans = {}
    for tool in (ours, theirs):
        plans[tool], text = tool.prepare("plan", plan_of(lines=200))
        plans[tool].write_text(text)

    def cold(tool) -> float:
        for each in (ours, theirs):
            each.stop()
        return milliseconds(lambda: tool.open(plans[tool]))

    def hook() -> float:
        return milliseconds(lambda: ours.run("hook", "stop", "--harness", "claude", stdin="{}"))

    def floor() -> float:
        return milliseconds(ours.floor)

    try:
        yield "Cold `open`", *faster(alternating(rounds, ours=lambda: cold(ours), theirs=lambda: cold(theirs)), 3)
        times = alternating(3 * rounds, hook=hook, floor=floor)
        yield "Stop hook, no daemon", f"{times['hook']:.0f} ms", "", near_floor(times["hook"], times["floor"])
        ours.open(plans[ours])
        for name, work in (("Warm `open`", lambda tool: tool.open(plans[tool])), ("Status", lambda tool: tool.run())):
            times = alternating(
                3 * rounds,
                theirs=lambda work=work: milliseconds(lambda: work(theirs)),
                floor=floor,
                ours=lambda work=work: milliseconds(lambda: work(ours)),
            )
            *figures, ratio = faster(times, 8)
            yield name, *figures, f"{ratio}; {near_floor(times['ours'], times['floor'])}"
        times = alternating(3 * rounds, hook=hook, floor=floor)
        yield "Stop hook, daemon running", f"{times['hook']:.0f} ms", "", near_floor(times["hook"], times["floor"])
        Reviewer(ours.open(plans[ours])).send(comment("Do the backfill before the cut-over", 7))
        size = len(ours.run("await", plans[ours]).encode())
        yield "`await` output, one short comment", f"{size} bytes", "", verdict(0, "at most 1 KB", size <= 1000)
    finally:
        ours.stop()
        theirs.stop()


def _memory(ours: Ours, theirs_mebibytes: float, allowed: float) -> Row:
    sizes = {"ours": ours.mebibytes(), "theirs": theirs_mebibytes}
    return f"{sizes['ours']:.0f} MiB", f"{sizes['theirs']:.0f} MiB", at_most(sizes, "ours", "theirs", allowed)


def in_the_browser(scratch: Path, rounds: int, browser) -> Iterator[Row]:
    tools = Ours(scratch), Lavish(scratch)
    try:
        ours, theirs = (OpenReview(browser, tool, "plan", plan_of(lines=200)) for tool in tools)
        yield "Send until `await` has exited", *faster(alternating(rounds, ours=ours.send, theirs=theirs.send), 3)
        yield "Save until shown, 200 lines", *faster(alternating(rounds, ours=ours.save, theirs=theirs.save), 5)
        theirs_mebibytes = tools[1].mebibytes()
        yield "Memory with a tab open, workers included", *_memory(tools[0], theirs_mebibytes, allowed=1)

        long = OpenReview(browser, tools[0], "long", plan_of(kilobytes=100))
        times = alternating(rounds, ours=long.save, theirs=theirs.save)
        is_met = verdict(0, "less than lavish-axi on 200 lines", times["ours"] < times["theirs"])
        yield "Save until shown, one line of 100 KB", f"{times['ours']:.0f} ms", f"{times['theirs']:.0f} ms", is_met
        long.close()
        for review in (ours, theirs):
            review.close()
        until(lambda: not tools[0].daemon().children(), seconds=120)
        yield (
            "Memory once the tabs are closed and the workers have gone",
            *_memory(tools[0], theirs_mebibytes, allowed=0.6),
        )
    finally:
        for tool in tools:
            tool.stop()
