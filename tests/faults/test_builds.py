"""Which daemon serves when installations come, go and move."""

import json
from itertools import permutations

import pytest

from plancanvas import __version__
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
            (tmp_path / str(index) / "__init__.py").write_text(f"# {index}")
        builds[index] = build
    for one, other in permutations(builds, 2):
        assert builds[one].gives_way_to(builds[other]) == (one < other)
    assert not any(build.gives_way_to(build) for build in builds.values())


def open_with(agent, installation, plan):
    agent.command = installation.command
    return Reviewer(agent.run("open", plan)["url"])


def edit(installation):
    with open(installation.packages / "plancanvas/errors.py", "a") as module:
        module.write("# Another build.\n")


def assert_told_to_run_again(refusal):
    assert refusal["code"] == "other-build"
    assert refusal["next_step"].startswith("Run the command again.")


@pytest.mark.parametrize(("older", "newer"), [("0.2.0rc1", "0.2.0"), ("0.2.0", "0.2.0")])
def test_a_newer_build_replaces_the_daemon_and_an_older_one_is_refused(agent, tmp_path, older, newer):
    plan, first, second = agent.write(), Installation(tmp_path / "a", older), Installation(tmp_path / "b", newer)
    edit(second)
    person, before = open_with(agent, first, plan), agent.daemon()
    waiting = agent.listen(plan)
    assert open_with(agent, second, plan).url == person.url
    after = agent.daemon()
    person.send(chat("Undisturbed"))
    assert_told_to_run_again(result_of(waiting))

    agent.command = first.command
    assert_told_to_run_again(agent.refused("await", plan))
    assert "Undisturbed" in agent.run("hook", "stop", stdin="{}")["reason"]
    agent.command = second.command
    assert before != after == agent.daemon()
    assert [(item["text"], "redelivered" in item) for item in agent.items(plan)] == [("Undisturbed", False)]


def test_installations_of_the_same_code_share_one_daemon(agent, tmp_path):
    plan, first, second = agent.write(), Installation(tmp_path / "a"), Installation(tmp_path / "b")
    person, daemon = open_with(agent, first, plan), agent.daemon()
    waiting = agent.listen(plan)
    for installation in (second, first, second):
        open_with(agent, installation, plan)
    assert agent.daemon() == daemon
    person.send(chat("Undisturbed"))
    assert result_of(waiting)["items"][0]["text"] == "Undisturbed"


@pytest.mark.parametrize("change", ["moved", "installed again", "downgraded", "edited"])
def test_a_daemon_whose_installation_has_changed_is_replaced(agent, tmp_path, change):
    plan, installation = agent.write(), Installation(tmp_path / "a", "0.3.0")
    person, before = open_with(agent, installation, plan), agent.daemon()
    waiting = agent.listen(plan, "--compact")
    if change == "moved":
        installation.move_to(tmp_path / "b")
    elif change == "edited":
        edit(installation)
    else:
        installation.install("0.3.0" if change == "installed again" else "0.2.0")
    open_with(agent, installation, plan)
    assert agent.daemon() != before
    assert person.request(f"/canvas/{person.key}").status == 200
    if change in ("downgraded", "edited"):
        assert_told_to_run_again(result_of(waiting))
        waiting = agent.start("await", plan)
    agent.until_listening(plan)
    person.send(chat("Undisturbed"))
    assert result_of(waiting)["items"][0]["text"] == "Undisturbed"


def test_a_waiter_whose_installation_was_rewritten_starts_no_daemon(agent, tmp_path):
    plan, installation = agent.write(), Installation(tmp_path / "a")
    open_with(agent, installation, plan)
    waiting, daemon = agent.listen(plan), agent.daemon()
    edit(installation)
    daemon.kill()
    assert_told_to_run_again(result_of(waiting))
    assert not agent.daemons()


@pytest.mark.parametrize("is_same_code", [True, False])
def test_the_mcp_server_is_served_for_as_long_as_its_code_is_the_daemons(agent, tmp_path, is_same_code):
    plan, installation = agent.write(), Installation(tmp_path / "a")
    server = agent.spawn([*installation.command, "mcp"])

    def send(**message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

    client = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    send(id=1, method="initialize", params=client)
    server.stdout.readline()
    send(method="notifications/initialized")
    installation.install(__version__)
    if not is_same_code:
        edit(installation)
    open_with(agent, installation, plan)
    daemon = agent.daemon()

    send(id=2, method="tools/call", params={"name": "history", "arguments": {"file": str(plan)}})
    result = json.loads(json.loads(server.stdout.readline())["result"]["content"][0]["text"])
    if is_same_code:
        assert result["items"] == []
    else:
        assert_told_to_run_again(result)
        assert "MCP server must be restarted" in result["next_step"]
    assert agent.daemon() == daemon
