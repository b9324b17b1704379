"""The MCP server, with the SDK's real client."""

import asyncio
import json
import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from mcp import Client, StdioServerParameters

from plancanvas.host.in_play import keys_in_play, read_play
from tests.support import until
from tests.support.folders import git
from tests.support.reviewer import APPROVE, Reviewer, chat, comment
from tests.support.work import PLAN, decide, edit, part


def client_of(agent):
    return Client(StdioServerParameters(command=agent.command[0], args=["mcp"], env=os.environ | agent.env))


async def call(client, tool, progress=None, **arguments):
    result = await client.call_tool(tool, arguments, progress_callback=progress)
    return json.loads(result.content[0].text)


def test_the_loop(agent):
    file = str(agent.write())

    async def loop():
        async with client_of(agent) as client:
            assert {"open", "await", "reply", "end"} <= {tool.name for tool in (await client.list_tools()).tools}
            assert (await client.call_tool("open", {"file": "/nowhere.md"})).is_error
            opened = await call(client, "open", file=file)
            assert "the tool `await`" in opened["next_step"]
            person = Reviewer(opened["url"])

            async def on_progress(*_):
                person.send(comment("Why?", 3), id="once")

            [item] = (await call(client, "await", on_progress, file=file))["items"]
            await call(client, "reply", file=file, text="-", to=item["id"])
            person.send(APPROVE, revision=1)
            assert [each["verdict"] for each in (await call(client, "await", file=file))["items"]] == ["approve"]
            assert (await call(client, "end", file=file)) == {"status": "ended", "endedBy": "agent"}

    asyncio.run(loop())
    assert agent.run("threads", file)["threads"][0]["messages"][1]["text"] == "-"


def test_the_tools_that_say_they_only_read_change_nothing(agent):
    git(agent.folder, "init")
    plan, person = agent.open()
    person.send(comment("Why?", 3), APPROVE, revision=1)

    def query(read):
        with closing(sqlite3.connect(next(agent.state_dir.glob("*.db")))) as database:
            return read(database)

    def contents():
        return query(lambda database: list(database.iterdump())), plan.read_bytes()

    async def read():
        async with client_of(agent) as client:
            hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
            assert {each.open_world_hint for each in hints.values()} == {False}
            assert [name for name, each in hints.items() if each.destructive_hint] == ["apply"]
            reading = [name for name, each in hints.items() if each.read_only_hint]
            assert "check" in reading
            for name in reading:
                assert not (await client.call_tool(name, {"file": str(plan)})).is_error, name

    # The daemon settles what the person has read a moment after their verdict.
    until(lambda: query(lambda database: database.execute("SELECT viewed_revision FROM reviews").fetchone()[0]))
    before = contents()
    asyncio.run(read())
    assert contents() == before


def test_a_plan_is_bound_to_the_codex_session_that_the_call_names(agent):
    async def open_plans():
        async with client_of(agent) as client:
            for name in ("one", "two"):
                meta = {"sessionId": name, "threadId": "t"}
                await client.call_tool("open", {"file": str(agent.write(f"# {name}\n", f"{name}.md"))}, meta=meta)

    asyncio.run(open_plans())
    plays = [read_play(str(agent.state_dir), key) for key in keys_in_play(str(agent.state_dir))]
    assert {Path(play.file).name: play.session for play in plays} == {"one.md": "codex:one", "two.md": "codex:two"}


def test_one_call_answers_a_round_and_check_confirms_the_approval(agent):
    plan, person = agent.open()
    file = str(plan)

    async def loop():
        async with client_of(agent) as client:
            person.send(comment("Why?", 3), comment("When?", 5))
            feedback = await call(client, "await", file=file, compact=True)
            assert [item["lines"] for item in feedback["items"]] == ["3", "5"]
            assert feedback["next_step"].endswith("the tool `await` with your answers in `replies`.")
            assert (await call(client, "check", file=file))["status"] == "unapproved"

            replies = [{"to": "fb-1", "text": "So.", "resolve": True}, {"to": "fb-2", "text": "Now."}]
            assert "error" in await call(client, "await", file=file, replies=[*replies, {"to": "fb-9", "text": "?"}])
            person.send(APPROVE, revision=1)
            approval = await call(client, "await", file=file, replies=replies, reply="Both answered.")
            assert "sha256" in approval["items"][0]
            assert (await call(client, "check", file=file))["status"] == "approved"

    asyncio.run(loop())
    said = [
        (item.get("thread"), item["text"]) for item in agent.run("history", file)["items"] if item["from"] == "agent"
    ]
    assert said == [("fb-1", "So."), ("fb-2", "Now."), (None, "Both answered.")]
    assert [thread["state"] for thread in agent.run("threads", file)["threads"]] == ["resolved", "open"]


def test_a_wait_returns_before_codex_would_cut_it_off(agent):
    plan, _ = agent.open()

    async def wait_in_vain():
        async with client_of(agent) as client:
            [tool] = [tool for tool in (await client.list_tools()).tools if tool.name == "await"]
            assert tool.input_schema["properties"]["timeout_ms"]["default"] < 300_000
            return await call(client, "await", file=str(plan), timeout_ms=50)

    assert asyncio.run(wait_in_vain())["status"] == "waiting"


def test_the_work_after_an_approval(agent):
    plan, person = agent.open(PLAN)
    decide(agent, plan, person, part("Phase 0", "Rollback"))
    edit(plan, "flag off", "flag off and wait")

    async def work(file):
        async with client_of(agent) as client:
            assert (await call(client, "check", file=file, section="Phase 0"))["status"] == "approved"
            assert "the tool `open` with `reason`" in (await call(client, "check", file=file))["next_step"]
            await call(client, "open", file=file, reason="Jobs drain slowly.")
            assert (await call(client, "resume", file=file))["waiting"]["amendment"]["reason"] == "Jobs drain slowly."
            assert "the tool `summary`" in (await call(client, "end", file=file, done=True))["next_step"]
            assert "Jobs drain slowly." in (await client.call_tool("summary", {"file": file})).content[0].text

    asyncio.run(work(str(plan)))


def test_no_next_step_speaks_of_a_shell(agent):
    plan, person = agent.open()

    async def next_steps():
        steps = []
        async with client_of(agent) as client:
            for item in (chat("Why?"), comment("How?", 3), APPROVE, chat("One more thing")):
                person.send(item, revision=1)
                steps.append((await call(client, "await", file=str(plan)))["next_step"])
        return steps

    for step in asyncio.run(next_steps()):
        assert "the tool `" in step
        assert not re.search("plancanvas|here-document|stdin|batch", step)


def test_open_settles_a_doubtful_move(agent):
    old, person = agent.open()
    new = str(agent.write(old.read_text().replace("Second", "Last"), "done.md"))
    old.unlink()

    async def open_twice():
        async with client_of(agent) as client:
            opened = await call(client, "open", file=new)
            assert "the tool `open` with `moved_from`" in opened["next_step"]
            return await call(client, "open", file=new, moved_from=opened["maybeFrom"])

    assert asyncio.run(open_twice())["key"] == person.key


def test_a_cancelled_wait_takes_nothing(agent):
    plan, person = agent.open()

    async def cancel_and_wait_again():
        async with client_of(agent) as client:
            waiting = asyncio.ensure_future(call(client, "await", file=str(plan)))
            await asyncio.to_thread(agent.until_listening, plan)
            waiting.cancel()
            while (await asyncio.to_thread(agent.session, plan))["presence"] == "listening":
                pass
            person.send(chat("After"))
            return await call(client, "await", file=str(plan))

    assert [item["text"] for item in asyncio.run(cancel_and_wait_again())["items"]] == ["After"]


def test_a_cancellation_that_crosses_the_result_loses_nothing(agent):
    plan, person = agent.open()
    person.send(chat("Crossed"))
    server = agent.start("mcp")

    def send(method, id=None, **params):
        print(
            json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | ({"id": id} if id else {})),
            file=server.stdin,
            flush=True,
        )
        return id and json.loads(server.stdout.readline())["result"]

    send("initialize", 1, protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "test", "version": "1"})
    send("notifications/initialized")
    send("tools/call", 2, name="await", arguments={"file": str(plan)})
    send("notifications/cancelled", requestId=2)
    again = send("tools/call", 3, name="await", arguments={"file": str(plan)})
    assert json.loads(again["content"][0]["text"])["items"][0]["redelivered"]
