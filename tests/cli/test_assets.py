"""What a plan loads from its own folder is part of what was approved."""

import pytest

from tests.support.pushes import inbox, page
from tests.support.reviewer import APPROVE

HTML = '<link rel="stylesheet" href="./style.css?v=1">\n<h1>Plan</h1>\n<script src="js/main.js"></script>\n'
MARKDOWN = "# Plan\n\n- A step\n- ![The flow](img/流%20程.png) and ![far](https://example.com/a.png)\n"
NAMED = [
    (HTML, "plan.html", "style.css", 1),
    (HTML, "plan.html", "js/main.js", 3),
    (MARKDOWN, "plan.md", "img/流 程.png", 4),
]


@pytest.mark.parametrize("change", ["edited", "deleted", "made"])
@pytest.mark.parametrize(("text", "name", "asset", "line"), NAMED, ids=["style", "script", "picture"])
def test_a_change_to_one_is_marked_and_lapses_the_approval_until_it_is_undone(agent, text, name, asset, line, change):
    def put(content):
        agent.write(content, asset) if content else (agent.folder / asset).unlink(missing_ok=True)

    first, second = {"edited": ("one", "two"), "deleted": ("one", None), "made": (None, "two")}[change]
    put(first)
    plan, person = agent.open(text, name=name)
    person.send(APPROVE, revision=1, assets=page(person)["round"]["assets"])
    agent.run("stop")
    put(second)
    checked = agent.run("check", plan, exits=1)
    assert (checked["status"], checked["changedAssets"]) == ("changed", [asset])
    agent.open(name="another.md")
    assert {entry["name"]: entry["approval"] for entry in inbox(agent)}[name] == "changed"
    pushed = page(person)
    assert [(mark["asset"], mark["lines"][0], mark["id"]) for mark in pushed["marks"]["changes"]] == [
        (asset, line, *pushed["round"]["unseen"])
    ]
    put(first)
    assert agent.items(plan)[0]["verdict"] == "approve"


def test_one_that_only_a_script_loads_counts_and_a_file_that_nothing_loads_does_not(agent):
    loaded, idle = agent.write("one", "late.js"), agent.write("one", "idle.js")
    plan, person = agent.open("<script>import('./late.js')</script>", name="plan.html")
    assert person.request(f"{page(person)['state']['state']['folderUrl']}late.js").status == 200
    person.send(APPROVE, revision=1)
    idle.write_text("two")
    assert agent.run("check", plan)["status"] == "approved"
    loaded.write_text("two")
    assert agent.items(plan)[0]["lapsedApproval"]


def test_an_approval_of_an_asset_that_has_changed_since_it_was_shown_is_refused(agent):
    style = agent.write("one", "style.css")
    plan, person = agent.open(HTML, name="plan.html")
    shown = page(person)["round"]["assets"]
    style.write_text("two")
    refused = person.post(APPROVE, revision=1, assets=shown)
    assert (refused.status, "style.css" in refused.json["error"]) == (409, True)
    assert agent.run("check", plan, exits=1)["status"] == "unapproved"


def test_its_mark_goes_only_once_it_has_been_in_view(agent):
    style = agent.write("one", "style.css")
    _, person = agent.open(HTML, name="plan.html")
    page(person)
    for content in ("two", "one"):
        style.write_text(content)
        this_round = page(person)["round"]
        assert len(this_round["unseen"]) == 1
        page(person, {"type": "viewed", "sha256": this_round["sha256"], "ids": this_round["unseen"]})
        assert page(person)["round"]["unseen"] == []
