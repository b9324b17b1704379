"""Reports when a plan has been saved. It watches a one-file plan's folder, or the whole tree of a folder plan."""

import asyncio
import logging
import os
from collections.abc import Callable
from contextlib import suppress

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from plancanvas.host.system import REPORTS_CLOSED_FILES
from plancanvas.jobs.runner import in_thread
from plancanvas.plan.folder import is_hidden

log = logging.getLogger(__name__)

# Each watch costs threads in watchdog. Beyond this many, the oldest folders are left to the poll each second.
MAX_WATCHES = 8

# How long to wait for further events after each kind. A close or a rename means that the save is finished.
# Opens and reads are left out, since our own reading would trigger them.
_WAIT_SECONDS: dict[type[events.FileSystemEvent], float] = {
    events.FileClosedEvent: 0,
    events.FileMovedEvent: 0,
    events.FileCreatedEvent: 0.02,
    events.FileDeletedEvent: 0.02,
    events.FileModifiedEvent: 1.0 if REPORTS_CLOSED_FILES else 0.03,
}


def _is_part_of(plan: str, path: str) -> bool:
    return path == plan or (path.startswith(f"{plan}/") and not is_hidden(path.removeprefix(plan)))


class Watcher(events.FileSystemEventHandler):
    def __init__(self, on_save: Callable[[str], None]) -> None:
        self._on_save = on_save
        self._loop = asyncio.get_running_loop()
        # For each plan, the folder that is watched and whether the watch is recursive.
        self._plans: dict[str, tuple[str, bool]] = {}
        self._watches: dict[tuple[str, bool], ObservedWatch] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}
        # Adding a watch walks a tree, and removing one waits for a thread. Both happen off the loop, in turn.
        self._turn = asyncio.Lock()
        self._observer = Observer()
        self._observer.start()

    async def watch(self, plan: str) -> None:
        is_folder = os.path.isdir(plan)
        folder = plan if is_folder else os.path.dirname(plan)
        target = (folder, is_folder)
        async with self._turn:
            self._plans[plan] = target
            if target in self._watches:
                self._watches[target] = self._watches.pop(target)
                return
            if len(self._watches) == MAX_WATCHES:
                await self._drop(next(iter(self._watches)))
            try:
                self._watches[target] = await in_thread(
                    self._observer.schedule, self, folder, recursive=is_folder, event_filter=list(_WAIT_SECONDS)
                )
            except OSError as error:
                log.warning("cannot watch a folder, so it is polled: %s", error.strerror)

    async def unwatch(self, plan: str) -> None:
        async with self._turn:
            target = self._plans.pop(plan, None)
            if target in self._watches and target not in self._plans.values():
                await self._drop(target)

    async def _drop(self, target: tuple[str, bool]) -> None:
        # watchdog has already forgotten the watch if its folder was deleted.
        with suppress(KeyError):
            await in_thread(self._observer.unschedule, self._watches.pop(target))

    def is_being_saved(self, file: str) -> bool:
        return file in self._timers

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        """Pass the event on to the event loop. watchdog calls this in its own thread."""
        paths = [str(event.src_path), str(event.dest_path)] if type(event) in _WAIT_SECONDS else []
        for plan in list(self._plans):
            if any(_is_part_of(plan, path) for path in paths):
                self._loop.call_soon_threadsafe(self._expect, plan, _WAIT_SECONDS[type(event)])

    def _expect(self, file: str, seconds: float) -> None:
        if file in self._timers:
            self._timers[file].cancel()
        self._timers[file] = self._loop.call_later(seconds, self._saved, file)

    def _saved(self, file: str) -> None:
        del self._timers[file]
        self._on_save(file)
