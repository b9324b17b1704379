"""What an open page is sent."""

import asyncio
import json
import os

import pytest
from tornado.httpclient import HTTPRequest

from plancanvas.host.builds import page_build, this_build
from tests.daemon.conftest import Tab
from tests.support.reviewer import chat, comment

EDITED = "# Plan\n\nOne, edited.\n\nTwo.\n"


def in_place(plan):
    plan.write_text(EDITED)


def by_rename(plan):
    plan.with_suffix(".tmp").write_text(EDITED)
    os.replace(plan.with_suffix(".tmp"), plan)


def by_delete_and_create(plan):
    plan.unlink()
    plan.write_text(EDITED)


def with_its_folder(plan):
    plan.unlink()
    plan.parent.rmdir()
    plan.parent.mkdir()
    plan.write_text(EDITED)


@pytest.mark.parametrize("save", [in_place, by_rename, by_delete_and_create, with_its_folder])
async def test_a_save_sends_only_the_block_that_changed(daemon, save):
    plan = await daemon.open()
    tab = await daemon.tab()
    assert len((await tab.next("plan"))["html"]) == 3
    save(plan)
    pushed = await tab.next("plan")
    assert (pushed["revision"], len(pushed["blocks"]), pushed["kept"]["blocks"]) == (2, 1, [1, 1])
    assert ["One, edited." in html for _, html in pushed["html"]] == [True]


async def browser_tab(daemon, **greeting):
    tab, url = Tab(), f"ws{daemon.origin[4:]}/api/session/{daemon.key}/socket"
    await tab.connect(HTTPRequest(url, headers={"Origin": daemon.origin}))
    await tab.socket.write_message(json.dumps({"token": daemon.token, **greeting}))
    return tab


@pytest.mark.parametrize("greeting", [{}, {"build": "0.0.1-1"}])
async def test_a_page_of_another_build_is_told_to_reload_and_nothing_that_it_asks_is_done(daemon, greeting):
    await daemon.open()
    await daemon.post(comment("Here", 5))
    old = await browser_tab(daemon, **greeting)
    current = await browser_tab(daemon, build=page_build())
    introduction = await old.next("state")
    assert introduction["state"]["build"] == page_build()
    assert (await old.next("error"))["code"] == "other-build"
    await current.next("round")
    thread = introduction["messages"][0]["id"]
    await old.socket.write_message(json.dumps({"type": "resolve", "thread": thread, "resolved": True}))
    await old.socket.write_message('{"type": "ping"}')
    await old.next("pong")
    assert old.heard == {"state", "drafts", "error", "pong"}
    later = await daemon.tab()
    assert (await later.next("state"))["messages"][0]["resolved"] is False
    old.socket.close()
    current.socket.close()


async def test_the_empty_moment_of_a_save_is_no_revision(daemon):
    plan = await daemon.open()
    await daemon.post(comment("Here", 5))
    plan.write_text("")
    reading = asyncio.ensure_future(daemon.call("threads"))
    live = daemon.service.live(daemon.key)
    live.file.first_read.clear()
    await live.file.first_read.wait()
    plan.write_text(EDITED)
    listed = await reading
    assert (listed["revision"], listed["threads"][0]["placement"]) == (2, "same")


async def test_each_state_of_a_message_is_pushed(daemon):
    await daemon.open()
    tab = await daemon.tab()

    def shows(state):
        return tab.next("state", lambda pushed: any(each["state"] == state for each in pushed["messages"]))

    await daemon.post(chat("Hello"))
    await shows("queued")
    ids = [item["id"] for item in (await daemon.call("await"))["items"]]
    await daemon.call("acknowledge", ids=ids)
    assert (await shows("delivered"))["state"]["presence"] == "thinking"
    await daemon.call("reply", replies=[{"text": "*Hi*"}])
    assert (await shows("answered"))["messages"][-1]["html"].strip() == "<p><em>Hi</em></p>"


async def test_the_same_batch_again_gets_its_first_answer_and_is_stored_once(daemon):
    await daemon.open()
    responses = await asyncio.gather(*(daemon.post(comment("Once", 3), id="batch") for _ in range(3)))
    assert {response.body for response in responses} == {responses[0].body}
    assert json.loads(responses[0].body) == {"status": "queued", "accepted": 1, "pending": 1, "presence": "queued"}
    assert len((await daemon.call("history"))["items"]) == 1


async def test_a_tab_that_stops_answering_pings_is_freed(daemon):
    assert daemon.app.settings["websocket_ping_interval"]
    daemon.app.settings["websocket_ping_interval"] = 2
    await daemon.open()
    tab = await daemon.tab()
    await tab.next("plan")
    live = daemon.service.live(daemon.key)
    assert live.tabs
    tab.socket.protocol._write_frame = lambda *frame, **options: None
    await tab.closed()
    await daemon.until(lambda: not live.tabs)


async def test_a_waiter_that_hangs_up_is_freed(daemon):
    plan = await daemon.open()
    _, writer = await daemon.connect()
    params = {"file": str(plan), "build": this_build().digest}
    writer.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "await", "params": params}).encode() + b"\n")
    await daemon.until(lambda: daemon.service.is_busy)
    writer.close()
    await daemon.until(lambda: not daemon.service.is_busy)
    assert (await daemon.call("status"))["sessions"][0]["presence"] == "waiting"


@pytest.mark.parametrize(
    "text",
    ["> " * 20_000 + "x", "[" * 50_000, "*a " * 350_000, "- " * 5000 + "x"],
    ids=["quotes", "brackets", "line", "lists"],
)
async def test_a_pathological_plan_renders_while_another_review_goes_on(daemon, text):
    calm = await daemon.open()
    calm_key = daemon.key
    await daemon.open(text, "hard.md")
    tab = await daemon.tab()
    await daemon.post(chat("Still there?"), key=calm_key)
    assert (await daemon.call("await", file=str(calm)))["items"][0]["text"] == "Still there?"
    assert (await tab.next("plan"))["html"]


async def test_with_200_reviews_50_tabs_and_50_waiters_each_item_reaches_its_own(daemon):
    reviews = []
    for number in range(200):
        plan = await daemon.open(name=f"{number}.md")
        if number % 4 == 0:
            waiter = asyncio.ensure_future(daemon.call("await", file=str(plan)))
            reviews.append((daemon.key, await daemon.tab(), waiter))
    await daemon.until(lambda: all(daemon.service.live(key).agent_presence.waiter for key, _, _ in reviews))
    await asyncio.gather(*(daemon.post(chat(key), key=key) for key, _, _ in reviews))
    for key, tab, waiter in reviews:
        assert [item["text"] for item in (await waiter)["items"]] == [key]
        assert (await tab.next("state", lambda pushed: pushed["messages"]))["messages"][0]["text"] == key
