"""The loop's steps as a model takes them: by the skill's commands, or by the MCP server's tools."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from contrib.harnesses.programs.base import Program
from contrib.harnesses.skill import Skill
from contrib.harnesses.turns import Derailed, Steps
from plancanvas.errors import Json

# An answer for each comment's id, and under "" the one for the chat.
Answers = dict[str, str]


class CommandLoop:
    def __init__(self, program: Program, skill: Skill, temporary_folder: Path) -> None:
        self._program, self._skill = program, skill
        name = skill.find(r"REPLIES: `(\S+)`").replace("RANDOM", program.scene.root.name)
        self._replies_file = temporary_folder / name
        self._await = skill.command("await")

    def step(self, name: str) -> Steps[Json]:
        return result_in((yield from self._program.run(self._skill.command(name))))

    def answer(self, answers: Answers) -> Steps[Json]:
        """With no time to wait, as if the harness had cut the command off. `wait` runs it again."""
        to_key, text_key = json.loads(self._skill.find(r"```json\n(.*?)```"))[0]
        replies = [{text_key: text} | ({to_key: to} if to else {}) for to, text in answers.items()]
        if "denied" in (yield from self._program.write(self._replies_file, json.dumps(replies))):
            yield from self._move_replies_into_project()
            yield from self._program.write(self._replies_file, json.dumps(replies))
        self._await = self._skill.command("await", "REPLIES").replace("REPLIES", str(self._replies_file))
        return result_in((yield from self._program.run(f"{self._await} --timeout-ms 0")))

    def wait(self, cue_person: Callable[[], None]) -> Steps[Json]:
        return result_in((yield from self._program.wait(self._await, self._skill, cue_person)))

    def _move_replies_into_project(self) -> Steps[None]:
        self._replies_file = self._program.scene.project / self._skill.find(r"denied, use `(\S+)`")
        ignore_file = self._replies_file.with_name(self._skill.find(r"beside a `(\S+)`"))
        yield from self._program.write(ignore_file, self._skill.find(r"that holds `(\S+)`"))


class ToolLoop:
    def __init__(self, program: Program) -> None:
        self._program = program

    def step(self, name: str, **arguments: object) -> Steps[Json]:
        prompt = yield self._program.mcp_call(name, {"file": str(self._program.scene.plan), **arguments})
        return result_in(prompt.news)

    def answer(self, answers: Answers) -> Steps[Json]:
        replies = [{"to": to, "text": text} for to, text in answers.items()]
        return (yield from self.step("await", replies=replies, timeout_ms=0))

    def wait(self, cue_person: Callable[[], None]) -> Steps[Json]:
        cue_person()
        return (yield from self.step("await", compact=True))


def result_in(shown: str) -> Json:
    """Our JSON, out of whatever the harness wraps around it."""
    if not (start := re.search(r'\{\s*"status"', shown)):
        raise Derailed(f"The model expected a result, and got: {shown[-800:]}")
    return dict(json.JSONDecoder().raw_decode(shown, start.start())[0])
