"""A search for moved plans holds up no other review."""

import asyncio
import threading

from plancanvas.plan import move_search
from tests.support.reviewer import chat


async def test_other_reviews_go_on_during_a_search_and_one_walk_serves_all_missing_plans(daemon, monkeypatch):
    plans = [await daemon.open(f"# Plan {number}\n", f"{number}.md") for number in range(8)]
    keys = list(daemon.service.in_use)
    await daemon.open(name="other.md")
    walk, walks, may_finish = move_search._paths_under, [], threading.Event()

    def slow_walk(top):
        walks.append(top)
        may_finish.wait(30)
        return walk(top)

    monkeypatch.setattr(move_search, "_paths_under", slow_walk)
    moved = [plan.rename(plan.with_name(f"done-{plan.name}")) for plan in plans]
    following = asyncio.gather(*map(daemon.service.moves.follow_review, keys))
    await daemon.until(lambda: walks)

    await daemon.post(chat("Still here"))
    assert (await daemon.call("await"))["items"][0]["text"] == "Still here"
    assert not following.done()
    may_finish.set()
    await following
    assert [daemon.service.live(key).file.path for key in keys] == list(map(str, moved))
    assert len(walks) == 1
