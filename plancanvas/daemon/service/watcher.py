"""Tells when a plan has been saved. It watches each plan's own folder, never the tree below."""

import asyncio
import logging
import os
from collections.abc import Callable
from contextlib import suppress

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from plancanvas.system import REPORTS_CLOSED_FILES

log = logging.getLogger(__name__)

# How long to wait for more, by event. A close or a rename is a finished save. Opens and reads are left
# out: reading the file would wake us again.
_WAIT_SECONDS: dict[type[events.FileSystemEvent], float] = {
    events.FileClosedEvent: 0,
    events.FileMovedEvent: 0,
    events.FileCreatedEvent: 0.02,
    events.FileDeletedEvent: 0.02,
    events.FileModifiedEvent: 1.0 if REPORTS_CLOSED_FILES else 0.03,
}


class Watcher(events.FileSystemEventHandler):
    def __init__(self, on_save: Callable[[str], None]) -> None:
        self._on_save = on_save
        self._loop = asyncio.get_running_loop()
        self._files: set[str] = set()
        self._watches: dict[str, ObservedWatch] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._observer = Observer()
        self._observer.start()

    def watch(self, file: str) -> None:
        self._files.add(file)
        folder = os.path.dirname(file)
        if folder not in self._watches:
            try:
                self._watches[folder] = self._observer.schedule(self, folder, event_filter=list(_WAIT_SECONDS))
            except OSError as error:
                log.warning("cannot watch a folder, so it is polled: %s", error.strerror)

    def unwatch(self, file: str) -> None:
        self._files.discard(file)
        folder = os.path.dirname(file)
        if folder in self._watches and not any(os.path.dirname(other) == folder for other in self._files):
            with suppress(KeyError):  # the folder was deleted
                self._observer.unschedule(self._watches.pop(folder))

    def is_being_saved(self, file: str) -> bool:
        return file in self._timers

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        """Runs in watchdog's thread."""
        for path in (event.src_path, event.dest_path):
            if path in self._files and type(event) in _WAIT_SECONDS:
                self._loop.call_soon_threadsafe(self._expect, str(path), _WAIT_SECONDS[type(event)])

    def _expect(self, file: str, seconds: float) -> None:
        if timer := self._timers.get(file):
            timer.cancel()
        self._timers[file] = self._loop.call_later(seconds, self._saved, file)

    def _saved(self, file: str) -> None:
        del self._timers[file]
        self._on_save(file)
