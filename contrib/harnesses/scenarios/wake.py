"""The person acts while the agent is idle, twice. Then the agent exits, and must leave no waker behind."""

import time
from collections.abc import Callable
from contextlib import suppress

import psutil

from contrib.harnesses.programs.claude import Claude
from contrib.harnesses.programs.opencode import OpenCode
from contrib.harnesses.scenario import Scenario, expect
from contrib.harnesses.terminal import Terminal
from contrib.harnesses.turns import Derailed, Prompt, Steps, found_in
from tests.support.reviewer import APPROVE, Reviewer, chat

_PATIENCE_SECONDS = 30


class Wake(Scenario):
    title = "a wake, in its interactive interface"
    programs = (Claude, OpenCode)
    is_interactive = True

    def prepare(self) -> None:
        if isinstance(self.program, Claude):
            # The skill's own permissions end with its turn.
            self.output_of("plancanvas", "setup", "claude", "--allow-loop")

    def script(self, first: Prompt) -> Steps[None]:
        loop = yield from self.load_loop(first)
        self.page = Reviewer((yield from loop.step("open"))["url"])
        found_in((yield "Idle for the first time.").news, "(Meanwhile)")
        # A waker that stayed through a turn would repeat what the agent hears at its next step.
        _until_wakers(0)

        found_in((yield "Idle for the second time.").news, r"Run `(plancanvas await)")
        found_in(str((yield from loop.wait(lambda: None))), "(Why this order)")
        yield from loop.answer({"": "It is the cheapest."})

        woken = (yield "Idle for the third time.").news
        found_in(woken, r"Run `(plancanvas await)")
        [verdict] = (yield from loop.wait(lambda: None))["items"]
        expect(verdict, verdict="approve")
        expect((yield from loop.step("check")), status="approved")

    def play_person(self, terminal: Terminal) -> None:
        terminal.wait_for("Idle for the first time")
        _until_wakers(1)
        terminal.submit("Meanwhile, a word.")
        terminal.wait_for("Idle for the second time")
        _until_wakers(1)
        self.page.send(chat("Why this order?"))
        terminal.wait_for("Idle for the third time")
        _until_wakers(1)
        self.page.send(APPROVE, revision=1)
        terminal.wait_for(r"Done\.")
        _until_wakers(1)
        terminal.submit("/exit")
        _until(lambda: not terminal.is_open(), "The harness did not exit.")
        _until_wakers(0)


def _until_wakers(count: int) -> None:
    """Only the trial's own processes are seen in its namespace."""
    _until(lambda: sum(map(_is_waker, psutil.process_iter())) == count, f"The number of wakers is not {count}.")


def _until(holds: Callable[[], bool], failure: str) -> None:
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while not holds():
        if time.monotonic() > give_up:
            raise Derailed(failure)
        time.sleep(0.1)


def _is_waker(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.cmdline()[-4:-2] == ["hook", "wake"]
    return False
