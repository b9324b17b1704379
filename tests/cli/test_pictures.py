"""The frame gets the pictures that the plan names in its repository, and nothing else from outside its folder."""

import json
from urllib.parse import urlencode

import pytest

from tests.support.folders import PICTURE, git, open_folder
from tests.support.pushes import page
from tests.support.reviewer import APPROVE, Reviewer


def fetched(person, address, document=""):
    route = page(person)["state"]["state"]["folderUrl"].replace("/plan/", "/picture/")
    response = person.request(f"{route}?{urlencode({'in': document, 'at': address})}")
    return "shown" if response.status == 200 else response.json["code"]


@pytest.fixture
def repository(agent, tmp_path):
    git(agent.folder, "init")
    for name in ("docs/a.svg", "docs/流 程.svg", "docs/unnamed.svg", ".github/a.svg", ".git/a.svg", "../outside.svg"):
        agent.write(PICTURE, name)
    agent.write("secret", "docs/keys.js")
    (agent.folder / "docs/out.svg").symlink_to(tmp_path / "outside.svg")
    (agent.folder / "docs/disguised.svg").symlink_to("keys.js")
    return agent.folder


def test_only_named_pictures_of_the_repository_are_served(agent, repository, tmp_path):
    shown = ["../docs/a.svg", "/docs/a.svg", f"{repository}/docs/a.svg", "../docs/%E6%B5%81%20%E7%A8%8B.svg?raw=1"]
    refused = ["../../outside.svg", f"{tmp_path}/outside.svg", "/docs/out.svg", "/.git/a.svg"]
    refused += ["/docs/keys.js", "/docs/disguised.svg"]
    expected = dict.fromkeys([*shown, "/.github/a.svg"], "shown") | dict.fromkeys(refused, "not-served")
    expected |= {"gone.png": "not-found", "/docs/gone.png": "not-found", "/../outside.svg": "not-found"}
    _, person = agent.open("\n\n".join(f"![](<{address}>)" for address in expected), name="plans/plan.md")
    assert {address: fetched(person, address) for address in expected} == expected
    assert fetched(person, "/docs/unnamed.svg") == fetched(person, "/docs/unnamed-and-gone.svg") == "not-served"


def test_outside_a_repository_there_is_only_the_plans_own_folder(agent):
    inside, outside = agent.write(PICTURE, "plans/a.svg"), agent.write(PICTURE, "a.svg")
    _, person = agent.open(f"![]({inside}) ![]({outside}) ![](../a.svg)", name="plans/plan.md")
    assert [fetched(person, each) for each in (inside, outside, "../a.svg")] == ["shown", "not-served", "not-served"]


def test_a_path_starts_from_its_own_document_and_the_approval_covers_the_picture(agent, repository):
    folder, person = open_folder(agent, {"design.md": "# Design\n", "sub/ui.html": '<img src="../../../docs/a.svg">'})
    assert fetched(person, "../../../docs/a.svg", "sub/ui.html") == "shown"
    person.send(APPROVE, revision=1)
    agent.write("<svg/>", "docs/a.svg")
    assert agent.run("check", folder, exits=1)["changedAssets"] == ["../../docs/a.svg"]


@pytest.mark.parametrize("way", ["stdin", "plan mode"])
def test_a_plan_that_was_handed_over_as_text_names_pictures_from_where_the_agent_works(agent, repository, way):
    text = "![](docs/a.svg) ![](/.github/a.svg) ![](../outside.svg)"
    if way == "stdin":
        url = agent.run("open", "-", "--no-open", stdin=text)["url"]
    else:
        given = json.dumps({"session_id": "one", "cwd": str(repository), "tool_input": {"plan": text}})
        with agent.write(given, "given").open() as stdin:
            url = agent.start("hook", "plan-mode", stdin=stdin).stderr.readline().split()[-1]
    found = [fetched(Reviewer(url), each) for each in ("docs/a.svg", "/.github/a.svg", "../outside.svg")]
    assert found == ["shown", "shown", "not-served"]


def test_an_address_that_a_person_opens_by_itself_gets_a_sentence_and_not_json(agent):
    _, person = agent.open()
    for path in (page(person)["state"]["state"]["folderUrl"] + "other.md", "/docs/a.md"):
        response = person.request(path, Accept="text/html,*/*")
        assert (response.status, response.body.startswith(b"plancanvas cannot show this.")) == (404, True)
