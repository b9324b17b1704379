"""A message reaches the agent in the middle of approved work, and a pause stops it until the person resumes."""

import shlex

from contrib.harnesses.programs.claude import Claude
from contrib.harnesses.programs.codex import Codex
from contrib.harnesses.programs.copilot import Copilot
from contrib.harnesses.programs.gemini import Gemini
from contrib.harnesses.programs.opencode import OpenCode
from contrib.harnesses.scenario import Scenario, expect
from contrib.harnesses.turns import Derailed, Prompt, Steps, found_in
from tests.support.hook import PAUSE, RESUME
from tests.support.pushes import pushes
from tests.support.reviewer import APPROVE, Reviewer, chat


class MessageAndPause(Scenario):
    title = "a message and a pause during the work"
    programs = (Claude, Codex, Gemini, OpenCode, Copilot)

    def script(self, first: Prompt) -> Steps[None]:
        work = self.scene.project / "work.txt"
        loop = yield from self.load_loop(first)
        page = Reviewer((yield from loop.step("open"))["url"])
        page.send(APPROVE, revision=1)
        expect((yield from loop.wait(lambda: None)), approval="approved")
        expect((yield from loop.step("end")), status="ended")
        _until_page_has(page, hearing="next-step")

        page.send(chat("Hold on before Task 3"))
        shown = yield from self.program.run("echo one")
        found_in(shown, "(Hold on before Task 3)")
        if "Hold on" in (yield from self.program.run("echo two")):
            raise Derailed("The message was shown at a second call too.")
        message_id = found_in(shown, r"--to (fb-\d+)")
        yield from self.program.run(f"plancanvas reply {shlex.quote(str(self.scene.plan))} --to {message_id} Holding")
        _until_page_has(page, pending=0)

        page.send(PAUSE)
        _until_page_has(page, pause="stopping")
        found_in((yield from self.program.write(work, "done")), "(has paused the work)")
        _until_page_has(page, pause="stopped")
        if work.exists():
            raise Derailed("The paused agent's edit was made.")

        page.send(RESUME)
        found_in((yield from loop.wait(lambda: None))["next_step"], "(The pause is over)")
        shown = yield from self.program.write(work, "done")
        if not work.exists():
            raise Derailed(f"The edit was not made after the pause: {shown}")


def _until_page_has(page: Reviewer, **fields: object) -> None:
    def holds(latest: dict[str, dict[str, dict[str, object]]]) -> bool:
        return "state" in latest and fields.items() <= latest["state"]["state"].items()

    try:
        pushes(page.host, f"{page.api}/socket", page.token, holds)
    except TimeoutError:
        raise Derailed(f"The page was never sent {fields}.") from None
