"""An approval in each harness's interactive interface, where the person then types the next prompt."""

from contrib.harnesses.programs.claude import Claude
from contrib.harnesses.programs.codex import Codex
from contrib.harnesses.programs.copilot import Copilot
from contrib.harnesses.programs.gemini import Gemini
from contrib.harnesses.programs.opencode import OpenCode
from contrib.harnesses.scenario import Scenario, expect
from contrib.harnesses.terminal import Terminal
from contrib.harnesses.turns import Prompt, Steps, found_in
from tests.support.reviewer import APPROVE, Reviewer


class InteractiveApproval(Scenario):
    title = "an approval, in its interactive interface"
    programs = (Claude, Codex, Gemini, OpenCode, Copilot)
    is_interactive = True

    def script(self, first: Prompt) -> Steps[None]:
        loop = yield from self.load_loop(first)
        page = Reviewer((yield from loop.step("open"))["url"])
        expect((yield from loop.wait(lambda: page.send(APPROVE, revision=1))), status="feedback")
        expect((yield from loop.step("end")), status="ended")
        expect((yield from loop.step("check")), status="approved")
        next_prompt = yield "The plan is approved."
        found_in(next_prompt.news, "(Thank you)")

    def play_person(self, terminal: Terminal) -> None:
        terminal.wait_for("The plan is approved")
        terminal.submit("Thank you")
