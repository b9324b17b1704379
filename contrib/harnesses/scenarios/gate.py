"""An edit is refused before the approval and allowed after it. A withdrawal then stops the shell too."""

from contrib.harnesses.programs.claude import Claude, SandboxedClaude
from contrib.harnesses.programs.codex import Codex, CodexOverMcp
from contrib.harnesses.programs.copilot import Copilot
from contrib.harnesses.programs.gemini import Gemini
from contrib.harnesses.programs.opencode import OpenCode
from contrib.harnesses.scenario import Scenario, expect
from contrib.harnesses.turns import Derailed, Prompt, Steps, found_in
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, Reviewer


class EarlyEdit(Scenario):
    title = "a refused early edit"
    programs = (Claude, SandboxedClaude, Codex, CodexOverMcp, Gemini, OpenCode, Copilot)

    def script(self, first: Prompt) -> Steps[None]:
        work = self.scene.project / "work.txt"
        loop = yield from self.load_loop(first)
        page = Reviewer((yield from loop.step("open"))["url"])
        found_in((yield from self.program.write(work, "done")), "(is under review and not approved)")
        if work.exists():
            raise Derailed("The refused edit was made.")

        page.send(APPROVE, revision=1)
        expect((yield from loop.wait(lambda: None)), approval="approved")
        shown = yield from self.program.write(work, "done")
        if not work.exists():
            raise Derailed(f"The approved edit was not made: {shown}")

        page.send(REQUEST_CHANGES)
        expect((yield from loop.wait(lambda: None)), status="feedback")
        expect((yield from loop.step("end")), status="ended")
        found_in((yield from self.program.run("echo hi")), "(has withdrawn their approval)")
