"""Which worker a job goes to, and when workers come and go."""

import asyncio
import os
import time
from functools import partial

import psutil
import pytest

from plancanvas.errors import Failure
from plancanvas.jobs import facts, runner
from plancanvas.jobs.runner import JobQueue, JobRunner, Text
from plancanvas.review.snapshot import Snapshot
from tests.support import until


@pytest.fixture
def pool():
    pool = JobRunner()
    yield pool
    pool.close()


def text_of(content, loads):
    snapshot = Snapshot.of(content.encode())
    return Text(snapshot.sha256, "markdown", lambda: loads.append(content) or snapshot)


def test_a_slow_job_sends_others_to_a_new_worker_and_closing_its_queue_ends_it(pool):
    async def scenario():
        slow, quick, loads = JobQueue(pool), JobQueue(pool), []
        text = text_of("# Quick", loads)
        shared = await slow.work(os.getpid)
        assert [await quick.work(facts.title, text) for _ in range(2)] == ["Quick", "Quick"]
        assert (await quick.work(os.getpid), len(loads)) == (shared, 1)

        stuck = asyncio.ensure_future(slow.work(partial(time.sleep, 600)))
        await asyncio.sleep(0)
        assert await quick.work(facts.title, text) == "Quick"
        assert len(loads) == 2
        assert await quick.work(os.getpid) != shared
        slow.close()
        with pytest.raises(Failure, match="deleted"):
            await stuck
        return shared

    shared = asyncio.run(scenario())
    until(lambda: not psutil.pid_exists(shared))


def test_an_idle_worker_stays_only_while_a_tab_is_open(pool, monkeypatch):
    monkeypatch.setattr(runner, "LINGER_SECONDS", -1)

    async def scenario():
        queue = JobQueue(pool)
        first = await queue.work(os.getpid)
        pool.trim(watched={queue})
        assert await queue.work(os.getpid) == first
        pool.trim(watched=set())
        return first

    first = asyncio.run(scenario())
    until(lambda: not psutil.pid_exists(first))
