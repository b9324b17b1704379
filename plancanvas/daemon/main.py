"""The daemon's life, from taking the lock to exit. The same whether the CLI, systemd or a person starts it."""

import asyncio
import json
import logging
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from plancanvas import __version__, lock
from plancanvas.daemon.control import ControlServer
from plancanvas.daemon.listeners import Listeners, listen
from plancanvas.daemon.log import start_logging
from plancanvas.daemon.methods import Methods
from plancanvas.daemon.reaper import Reaper
from plancanvas.daemon.secrets import Secrets
from plancanvas.daemon.service import Service
from plancanvas.errors import Failure
from plancanvas.files import write_atomically
from plancanvas.settings import Settings
from plancanvas.store.database import Database
from plancanvas.store.ecc import import_sessions

log = logging.getLogger(__name__)
# Long enough to outlast a command that is only testing the lock.
LOCK_SECONDS = 1
# While a thread renders, the loop waits this long after each of a request's hundred or so system calls.
THREAD_SWITCH_SECONDS = 0.0001


def serve(settings: Settings, host: str, on_ready: Callable[[str], None]) -> NoReturn:
    os.umask(0o077)
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    lock.prepare_state_dir(settings)
    held = lock.acquire(settings, lock.DAEMON_LOCK, LOCK_SECONDS)
    if held is None:
        raise Failure("already-running", f"A daemon already runs for {settings.state_dir}.", "Run `{cli} stop` first.")
    try:
        start_logging(settings.log)
        database = Database.for_writing(settings.database)
        secrets = Secrets(settings.path("secret"))
        listeners = listen(settings, host)
    except OSError as error:
        raise lock.unwritable(settings, error) from None
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    loop.run_until_complete(_run(settings, database, secrets, listeners, on_ready))
    # In this order, and before the exit closes the connections: a successor takes each as soon as it is free.
    listeners.close()
    database.close()
    os.close(held)
    # Without waiting for a thread that is still rendering.
    os._exit(0)


async def _run(
    settings: Settings, database: Database, secrets: Secrets, listeners: Listeners, on_ready: Callable[[str], None]
) -> None:
    from plancanvas.daemon.web.app import start_web_server
    from plancanvas.processes import this_process

    loop = asyncio.get_running_loop()
    stopping: asyncio.Future[str] = loop.create_future()

    def stop(reason: str) -> None:
        if not stopping.done():
            stopping.set_result(reason)

    service = Service(settings, database, secrets, listeners.origin)
    service.warning = import_sessions(database, settings.ecc_files)
    reaper = Reaper(settings.idle_ms, is_busy=lambda: service.is_busy or control.is_busy, stop=stop)
    control = ControlServer(Methods(service, reaper, listeners, stop).call)
    await control.start(listeners.control)
    start_web_server(service, reaper, listeners.web)
    write_atomically(settings.path("daemon.json"), json.dumps(this_process()._asdict()).encode())
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, stop, "stopped")
    log.info("started: version %s, pid %d, port %d", __version__, os.getpid(), listeners.port)
    on_ready(listeners.origin)

    reason = await stopping
    log.info("exiting: %s", reason)
    control.stop_accepting()
    service.release_waiters(will_return=reason != "stopped")
    await control.drain()
