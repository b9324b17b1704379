"""What the scripted model does. It learns the person's words only from the results of its tools."""

from contrib.harnesses.loops import CommandLoop, ToolLoop
from contrib.harnesses.person import Person, answer_to
from contrib.harnesses.programs.base import Program
from contrib.harnesses.skill import Skill
from contrib.harnesses.turns import Derailed, Prompt, Steps
from plancanvas.errors import Json


def have_plan_reviewed(program: Program, person: Person, first: Prompt) -> Steps[None]:
    skill = Skill((yield from program.load_skill(first)), program.scene.plan)
    loop = ToolLoop(program) if program.uses_mcp else CommandLoop(program, skill, program.temporary_folder(first))
    opened = yield from loop.step("open")
    _expect(opened, status="open", browser="opened")
    person.take_url(opened["url"])

    while True:
        result = yield from loop.wait(person.act_soon)
        _expect(result, status="feedback")
        if result["items"][-1].get("verdict") == "approve":
            break
        _expect((yield from loop.step("typing")), status="ok")
        for item in result["items"]:
            if suggestion := item.get("suggestion"):
                yield from program.replace_line(program.scene.plan, suggestion["old"], suggestion["new"])
        answers = {item["id"] if "lines" in item else "": answer_to(item["text"]) for item in result["items"]}
        _expect((yield from loop.answer(answers)), status="waiting")

    _expect((yield from loop.step("end")), status="ended")
    _expect((yield from loop.step("check")), status="approved")
    yield from program.afterwards()


def _expect(result: Json, **fields: str) -> None:
    if any(result.get(name) != value for name, value in fields.items()):
        raise Derailed(f"The model expected {fields}, and got: {result}")
