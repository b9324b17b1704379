"""Plans from stdin, from where other tools write them, and with other endings."""

import json
import os
from pathlib import Path

import pytest

from plancanvas.render.units import key_of
from tests.support.agent import result_of
from tests.support.folders import git
from tests.support.pushes import page
from tests.support.reviewer import Reviewer, comment

ANSWER = "# 方案\r\n\r\nUse a queue.\r\n"


def test_a_plan_on_stdin_is_kept_in_a_file_until_it_is_forgotten(agent):
    opened = agent.run("open", "-", "--no-open", stdin=ANSWER)
    kept = Path(opened["file"])
    assert (kept.read_bytes(), opened["chosen"], list(agent.folder.iterdir())) == (ANSWER.encode(), "stdin", [])
    assert agent.run("open", "-", "--no-open", stdin=ANSWER)["key"] == opened["key"]
    kept.write_text("# Edited\n")
    again = Path(agent.run("open", "-", "--no-open", stdin=ANSWER)["file"])
    assert (kept.read_text(), again.read_bytes()) == ("# Edited\n", ANSWER.encode())
    agent.run("forget", kept)
    assert (kept.parent.exists(), again.exists()) == (False, True)


def test_review_returns_the_path_with_the_feedback_and_the_hooks_of_that_folder_know_it(agent):
    with agent.write(ANSWER, "answer").open() as answer:
        reviewing = agent.start("review", "-", "--no-open", stdin=answer)
    person = Reviewer(reviewing.stderr.readline().split()[-1])
    person.send(comment("Which?", 3))
    result = result_of(reviewing)
    assert result["items"][0]["anchor"]["file"] == result["file"]
    assert Path(result["file"]).read_bytes() == ANSWER.encode()
    assert result["file"] in agent.output("hook", "session-start", stdin=json.dumps({"cwd": str(agent.folder)}))


@pytest.mark.parametrize(
    ("content", "code"),
    [(b" \n", "no-plan"), (ANSWER.encode("gbk"), "not-utf8"), (b"x" * (5 * 2**20 + 1), "too-large")],
    ids=["empty", "encoding", "size"],
)
def test_bad_text_on_stdin_is_refused_and_nothing_is_kept(agent, content, code):
    with agent.write(content, "answer").open() as answer:
        assert result_of(agent.start("open", "-", stdin=answer))["code"] == code
    assert not agent.state_dir.exists()


def test_with_no_path_the_newest_is_chosen_and_named(agent, tmp_path):
    git(agent.folder, "init")
    (agent.folder / "src").mkdir()
    # Each is written, and must then be chosen.
    steps = [
        ("docs/plans/2026-12-01-cache.md", "docs/plans/2026-12-01-cache.md", 1),
        (".kiro/specs/export/tasks.md", ".kiro/specs/export", 2),
        ("openspec/changes/add-csv/specs/orders/spec.md", "openspec/changes/add-csv", 3),
        ("openspec/changes/archive/old/tasks.md", "openspec/changes/add-csv", 4),
        ("docs/plans/README.md", "openspec/changes/add-csv", 4),
        ("specs/models/order_spec.rb", "openspec/changes/add-csv", 4),
        (".cursor/plans/csv_12ab.plan.md", ".cursor/plans/csv_12ab.plan.md", 5),
        ("conductor/tracks/csv_20261201/plan.md", "conductor/tracks/csv_20261201", 6),
        (".context/plans/csv.md", ".context/plans/csv.md", 7),
        (".claude/plans/old.plan.md", ".claude/plans/old.plan.md", 0),
    ]
    for written, chosen, minute in steps:
        os.utime(agent.write(f"# {written}\n", written), (minute * 60, minute * 60))
        opened = agent.run("open", "--no-open", cwd=agent.folder / "src")
        assert opened["file"] == os.path.normpath(agent.folder / chosen)
        assert f"It chose {opened['file']}, the newest of {opened['chosen']}." in opened["next_step"]


def shown(agent, text, name):
    _, person = agent.open(text, name=name)
    return "".join(html for _, html in page(person)["plan"]["html"])


def test_a_cursor_rule_is_markdown_and_a_text_file_stands_as_typed(agent):
    assert "<h1" in shown(agent, "---\nglobs: src\n---\n# Rule\n", "rule.mdc")
    assert "# Not *a* heading" in shown(agent, "# Not *a* heading\n", "prd.txt")


@pytest.mark.parametrize(
    "source",
    [
        "import { A_b_, _c_ } from './x'",
        "<Chart data={[2 *3, 4* 5]} />",
        "{/*note*/}",
        "<Tabs>\n  <Tab a={*b*}>\n</Tabs>",
    ],
)
def test_an_mdx_component_shows_as_source(agent, source):
    html = shown(agent, f"# Plan\n\n{source}\n\n*Prose*\n", "plan.mdx")
    assert " ".join(source.split()) in key_of(html)
    assert (html.count('class="code"'), html.count("<em>")) == (1, 1)


def test_only_open_and_review_read_stdin(agent):
    assert agent.refused("check", "-")["code"] == "usage"


def test_from_inside_a_plans_folder_all_of_it_is_chosen(agent):
    git(agent.folder, "init")
    change = agent.write("# Why\n", "openspec/changes/csv/proposal.md").parent
    agent.write("# What\n", "openspec/changes/csv/specs/orders/spec.md")
    assert agent.run("open", "--no-open", cwd=change)["file"] == str(change)
