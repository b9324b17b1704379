"""`await` and `review`."""

from __future__ import annotations

import os
import time
from _signal import SIGINT, SIGTERM, signal  # type: ignore[import-not-found]

from plancanvas.cli import client
from plancanvas.cli.connection import Connection, Disconnected
from plancanvas.cli.guidance import after_await
from plancanvas.cli.invocation import Invocation, as_json, encoded, progress, write_out
from plancanvas.errors import Failure, Json
from plancanvas.lock import daemon_is_running
from plancanvas.settings import HEARTBEAT_SECONDS, MAX_INLINE_RESULT_CHARS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

CRASH_WINDOW_SECONDS = 60
# How long the newer command that replaces a daemon is given to start its own.
HANDOVER_SECONDS = 5


class Wait:
    """One `await`. It outlasts the daemons that it talks to."""

    def __init__(self, call: Invocation, reply: str = "", timeout_ms: int | None = None) -> None:
        self._call = call
        self._params = {"file": call.file, "id": client.request_id(), "since": time.time_ns(), "reply": reply}
        self._params |= client.identity()
        self._timeout_ms = timeout_ms
        self._connection: Connection | None = None
        self._cancelled = False

    def result(self, heartbeat: Callable[[], None], every: float = HEARTBEAT_SECONDS) -> Json:
        settings, crashes = self._call.settings, list[float]()
        while not self._cancelled:
            self.close()
            self._connection = client.connect(settings)
            started = time.monotonic()
            try:
                if self._cancelled:
                    break
                result = self._connection.call(
                    "await", self._params | {"timeoutMs": self._timeout_ms}, every, heartbeat
                )
                if result["status"] != "restarting":
                    return result | {"next_step": after_await(result, os.path.exists(self._call.file))}
                self._await_successor(self._connection)
            except Disconnected:
                crashes = [at for at in (*crashes, time.monotonic()) if time.monotonic() - at < CRASH_WINDOW_SECONDS]
                if len(crashes) >= client.ATTEMPTS:
                    from plancanvas.cli.trouble import keeps_crashing

                    raise keeps_crashing(settings) from None
            self._params["resumed"] = True
            if self._timeout_ms:
                self._timeout_ms = max(self._timeout_ms - int(1000 * (time.monotonic() - started)), 0)
        raise Failure("interrupted", "The wait was cancelled.")

    def acknowledge(self, result: Json) -> None:
        """Call it once the result has reached the agent. If it fails, the feedback is only delivered again."""
        try:
            if self._connection and "items" in result:
                ids = [item["id"] for item in result["items"]]
                self._connection.call("acknowledge", {"file": self._call.file, "ids": ids}, patience=10)
        except (Disconnected, Failure):
            progress("The daemon did not record this delivery, so the next await repeats it.")

    def cancel(self) -> None:
        """From another thread."""
        self._cancelled = True
        if self._connection:
            self._connection.hang_up()

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def _await_successor(self, old: Connection) -> None:
        give_up = time.monotonic() + HANDOVER_SECONDS
        old.wait_until_closed()
        while time.monotonic() < give_up and not daemon_is_running(self._call.settings):
            time.sleep(0.02)


def await_feedback(call: Invocation) -> None:
    wait = Wait(call, call.text("reply"), _timeout_ms(call))

    def interrupt(number: int, frame: object) -> None:
        raise Failure(
            "interrupted",
            "The wait was interrupted. Nothing is lost.",
            "Run `{cli} await {file}` again to go on waiting.",
        )

    for number in (SIGTERM, SIGINT):
        signal(number, interrupt)
    progress(f"Waiting for the person's feedback on {os.path.basename(call.file)}")
    result = wait.result(lambda: progress("Still waiting for the person."))
    # A signal from here on simply ends the process: a second JSON object must not follow the first.
    for number in (SIGTERM, SIGINT):
        signal(number, lambda *_: os._exit(1))
    try:
        write_out(as_json(with_result_file(call, result)))
    except OSError:
        progress(call.filled("Nobody reads this output, so the feedback stays queued for `{cli} await {file}`."))
        call.exit_code = 1
    else:
        wait.acknowledge(result)


def review(call: Invocation) -> Json | None:
    from plancanvas.cli.opening import open_plan

    _timeout_ms(call)
    opened = open_plan(call)
    if opened["status"] != "open":
        return opened
    progress(f"Review the plan at {opened['url']}")
    await_feedback(call)
    return None


def with_result_file(call: Invocation, result: Json) -> Json:
    """The finished result. Harnesses cut long output, so a long one is also saved."""
    finished = call.finished(result)
    if len(as_json(finished)) <= MAX_INLINE_RESULT_CHARS:
        return finished
    from plancanvas.files import write_atomically
    from plancanvas.settings import path_key

    path = call.settings.path("files", path_key(call.file), f"result-{result['items'][-1]['id']}.json")
    hint = "This output is long. If it is cut, read resultFile. "
    saved = call.finished(result | {"resultFile": path, "next_step": hint + result["next_step"]})
    try:
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        write_atomically(path, encoded(as_json(saved)))
    except OSError:
        hint = "This output is long. If it is cut, run `{cli} history {file}`. "
        return call.finished(result | {"next_step": hint + result["next_step"]})
    return saved


def _timeout_ms(call: Invocation) -> int | None:
    given = call.arguments.get("timeout_ms")
    if given is not None and not (given.isdecimal() and len(given) < 13):
        raise Failure("usage", f"--timeout-ms is {given!r}, not a number of milliseconds.", "Give a whole number.")
    return None if given is None else int(given)
