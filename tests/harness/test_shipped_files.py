import json
import re
import shlex

from contrib.generate import generated
from plancanvas.harness.catalogue import shipped
from plancanvas.settings import MERMAID_VERSION
from tests.support import ROOT
from tests.support.reviewer import comment


def test_every_command_that_the_skill_shows_runs(agent):
    plan, person = agent.open()
    commands = re.findall(r"^ *plancanvas (.+)$", shipped("SKILL.md"), re.M)
    assert len(commands) >= 7
    for command in commands:
        if command.startswith("await"):
            person.send(comment("A remark", 3))
        assert "error" not in agent.run(*(plan if word == "PLAN" else word for word in shlex.split(command)))


def test_the_skill_has_the_front_matter_that_harnesses_require():
    assert re.match(r"---\nname: plan-canvas\ndescription: [^:\n]{1,1024}\n---\n", shipped("SKILL.md"))


def test_generated_files_are_fresh():
    stale = [path for path, text in generated().items() if (ROOT / path).read_text() != text]
    assert not stale, "run contrib/generate.py"


def test_the_page_asks_for_the_mermaid_that_is_pinned():
    assert json.loads((ROOT / "package.json").read_text())["dependencies"]["mermaid"] == MERMAID_VERSION
