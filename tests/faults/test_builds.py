"""Which daemon serves when installations come, go and move."""

from itertools import permutations

import pytest

from plancanvas.host.builds import Build
from tests.support.agent import result_of
from tests.support.installations import Installation
from tests.support.reviewer import Reviewer, chat

# In the order that PEP 440 gives them.
VERSIONS = ["0.1.0", "0.2.0.dev1", "0.2.0rc1", "0.2.0rc2", "0.2.0", "0.2.0.post1", "0.2.1", "0.10.0"]


def test_of_any_two_builds_exactly_the_older_gives_way(tmp_path):
    builds = {}
    # The newest version is written first, so the time of writing decides only between equal versions.
    for index, version in [*reversed(list(enumerate(VERSIONS))), (len(VERSIONS), VERSIONS[-1])]:
        (tmp_path / str(index)).mkdir()
        while not (build := Build.at(str(tmp_path / str(index)), version)).written_at > max(
            (each.written_at for each in builds.values()), default=0
        ):
            (tmp_path / str(index) / "__init__.py").touch()
        builds[index] = build
    for one, other in permutations(builds, 2):
        assert builds[one].gives_way_to(builds[other].home, builds[other].version) == (one < other)
    assert not any(build.gives_way_to(build.home, build.version) for build in builds.values())


def open_with(agent, installation, plan):
    agent.command = installation.command
    return Reviewer(agent.run("open", plan)["url"])


@pytest.mark.parametrize(("older", "newer"), [("0.2.0rc1", "0.2.0"), ("0.2.0", "0.2.0")])
def test_a_newer_build_replaces_the_daemon_under_a_waiter_and_an_older_one_does_not(agent, tmp_path, older, newer):
    plan, first, second = agent.write(), Installation(tmp_path / "a", older), Installation(tmp_path / "b", newer)
    person, before = open_with(agent, first, plan), agent.daemon()
    waiting = agent.listen(plan)
    assert open_with(agent, second, plan).url == person.url
    agent.until_listening(plan)
    after = agent.daemon()
    open_with(agent, first, plan)
    assert before != after == agent.daemon()
    person.send(chat("Undisturbed"))
    assert result_of(waiting)["items"][0]["text"] == "Undisturbed"


@pytest.mark.parametrize("change", ["moved", "installed again", "downgraded"])
def test_a_daemon_whose_installation_has_changed_is_replaced(agent, tmp_path, change):
    plan, installation = agent.write(), Installation(tmp_path / "a", "0.3.0")
    person, before = open_with(agent, installation, plan), agent.daemon()
    waiting = agent.listen(plan, "--compact")
    if change == "moved":
        installation.move_to(tmp_path / "b")
    else:
        installation.install("0.3.0" if change == "installed again" else "0.2.0")
    open_with(agent, installation, plan)
    assert agent.daemon() != before
    assert person.request(f"/canvas/{person.key}").status == 200
    agent.until_listening(plan)
    person.send(chat("Undisturbed"))
    assert result_of(waiting)["items"][0]["text"] == "Undisturbed"
