"""Two rounds of changes and an approval. The model learns the person's words only from the results of its tools."""

from contrib.harnesses.person import ROUNDS, Person, answer_to
from contrib.harnesses.programs.base import Program
from contrib.harnesses.programs.claude import Claude, SandboxedClaude
from contrib.harnesses.programs.codex import Codex, CodexOverMcp
from contrib.harnesses.programs.copilot import Copilot
from contrib.harnesses.programs.gemini import Gemini, GeminiOverMcp
from contrib.harnesses.programs.opencode import OpenCode
from contrib.harnesses.scenario import Scenario, expect
from contrib.harnesses.terminal import Terminal
from contrib.harnesses.turns import Derailed, Prompt, Steps


class Review(Scenario):
    title = "two rounds and an approval"
    programs = (Claude, SandboxedClaude, Codex, CodexOverMcp, Gemini, GeminiOverMcp, OpenCode, Copilot)

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._person = Person(self.scene)

    def script(self, first: Prompt) -> Steps[None]:
        loop = yield from self.load_loop(first)
        opened = yield from loop.step("open")
        expect(opened, status="open", browser="opened")
        self._person.take_url(opened["url"])

        while True:
            result = yield from loop.wait(self._person.cue)
            expect(result, status="feedback")
            if result["items"][-1].get("verdict") == "approve":
                break
            expect((yield from loop.step("typing")), status="ok")
            for item in result["items"]:
                if suggestion := item.get("suggestion"):
                    yield from self.program.replace_line(self.scene.plan, suggestion["old"], suggestion["new"])
            answers = {item["id"] if "lines" in item else "": answer_to(item["text"]) for item in result["items"]}
            expect((yield from loop.answer(answers)), status="waiting")

        expect((yield from loop.step("end")), status="ended")
        expect((yield from loop.step("check")), status="approved")
        yield from self.program.afterwards()

    def play_person(self, terminal: Terminal) -> None:
        for _ in range(ROUNDS + 1):
            self._person.act_on_cue()

    def check(self) -> None:
        self.output_of("plancanvas", "check", str(self.scene.plan))
        files = self.output_of("git", "status", "--porcelain")
        if files != f"?? {self.scene.plan.name}\n":
            raise Derailed(f"The review left files in the repository:\n{files}")
