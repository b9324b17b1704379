"""One failure is one failure."""

import asyncio
import errno

from plancanvas.daemon.live import background
from plancanvas.plan import text_file
from tests.support.reviewer import chat


async def test_a_read_that_fails_once_is_tried_again_without_a_save(daemon, monkeypatch):
    await daemon.open()
    tab = await daemon.tab()
    await tab.next("marks")

    def out_of_descriptors(*_):
        raise OSError(errno.EMFILE, "Too many open files")

    with monkeypatch.context() as patch:
        patch.setattr(text_file, "open", out_of_descriptors, raising=False)
        await daemon.call("threads")
    await tab.next("state", lambda pushed: pushed["state"]["problem"])
    await tab.next("state", lambda pushed: not pushed["state"]["problem"])


async def test_a_periodic_check_that_fails_stops_neither_the_others_nor_itself(daemon, monkeypatch):
    monkeypatch.setattr(background, "TICK_SECONDS", 0.01)
    calls = []

    def failing():
        calls.append("failing")
        raise RuntimeError

    daemon.service.tasks.each_tick(lambda: [failing, lambda: calls.append("other")])
    await daemon.until(lambda: len(calls) >= 4)
    assert calls[:4] == ["failing", "other"] * 2


async def test_an_open_that_races_the_persons_end_does_not_undo_it(daemon):
    plan = await daemon.open()
    live = daemon.service.live(daemon.key)
    # A file that looks half saved keeps `open` waiting.
    await daemon.until(lambda: not live.file.is_being_read)
    plan.write_text("")
    live.file.first_read.clear()
    opening = asyncio.ensure_future(daemon.call("open"))
    await live.file.first_read.wait()
    await daemon.post(chat("Never mind"), endSession=True, revision=1)
    plan.write_text("# Whole again\n")
    assert (await opening)["status"] == "user-ended"
    assert (await daemon.call("history"))["endedBy"] == "user"
