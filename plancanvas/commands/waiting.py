"""`await` and `review`."""

from __future__ import annotations

import os
import time
from signal import ITIMER_REAL, SIGALRM, SIGINT, SIGTERM, setitimer, signal

from plancanvas.client import calls
from plancanvas.client.connection import Connection, Disconnected
from plancanvas.commands.compact import as_compact_json, compact_result
from plancanvas.commands.guidance import after_await, after_silence, before_waiting, left_in_words, with_flags
from plancanvas.commands.invocation import Invocation
from plancanvas.commands.replies import read_batch
from plancanvas.errors import Failure, Json
from plancanvas.host.output import as_json, encoded, progress, write_out
from plancanvas.host.settings import ATTEMPTS, HEARTBEAT_SECONDS, MAX_INLINE_RESULT_CHARS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

CRASH_WINDOW_SECONDS = 60
# How long the newer command that replaces a daemon is given to start its own.
HANDOVER_SECONDS = 5
# How long after `--timeout-ms` the daemon is given to say so itself. It may have to start first.
GRACE_SECONDS = 2
ACKNOWLEDGE_SECONDS = 10
SILENCE_SECONDS = 60
# macOS refuses a longer one.
LONGEST_ALARM_SECONDS = 10**8


class Wait:
    """One `await`. It outlasts the daemons that it talks to."""

    def __init__(
        self, call: Invocation, replies: list[Json] | None = None, timeout_ms: int | None = None, replies_id: str = ""
    ) -> None:
        self._call = call
        self._params = {"file": call.file, "id": calls.request_id(), "since": time.time_ns()}
        self._params |= calls.identity()
        briefing = {"file": call.file, "id": replies_id or self._params["id"], "replies": replies}
        # Without a list of replies, the caller has its own way to answer.
        self._briefing = None if replies is None else briefing
        # Those who wait with a batch or for a compact result expect to be told. Earlier programs expect to block.
        self._stops_to_tell = bool(call.arguments.get("batch") or call.arguments.get("compact"))
        self._timeout_ms = timeout_ms
        self._connection: Connection | None = None
        self._cancelled = False

    def result(self, heartbeat: Callable[[], None], every: float = HEARTBEAT_SECONDS) -> Json:
        settings, crashes = self._call.settings, list[float]()
        while not self._cancelled:
            self.close()
            self._connection = calls.connect(settings)
            started = time.monotonic()
            try:
                if self._cancelled:
                    break
                if reminder := self._brief(self._connection):
                    return reminder
                result = self._connection.call(
                    "await", self._params | {"timeoutMs": self._timeout_ms}, every, heartbeat
                )
                if result["status"] == "restarting":
                    self._await_successor(self._connection)
                elif self._still_holds(self._connection, result.pop("approvalNumber", None)):
                    self._call.file = result.get("movedTo") or result.get("folder") or self._call.file
                    return result | {"next_step": after_await(result, os.path.exists(self._call.file))}
            except Disconnected:
                crashes = [at for at in (*crashes, time.monotonic()) if time.monotonic() - at < CRASH_WINDOW_SECONDS]
                if len(crashes) >= ATTEMPTS:
                    from plancanvas.client.trouble import keeps_crashing

                    raise keeps_crashing(settings) from None
            self._params["resumed"] = True
            if self._timeout_ms:
                self._timeout_ms = max(self._timeout_ms - int(1000 * (time.monotonic() - started)), 0)
        raise Failure("interrupted", "The wait was cancelled.")

    def acknowledge(self, result: Json, patience: float = ACKNOWLEDGE_SECONDS) -> None:
        """Call it once the result has reached the agent. If it fails, the feedback is only delivered again."""
        try:
            if self._connection and "items" in result:
                ids = [item["id"] for item in result["items"]]
                self._connection.call("acknowledge", {"file": self._params["file"], "ids": ids}, patience)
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

    def _brief(self, connection: Connection) -> Json | None:
        """Posts the replies. Returns the result, where the agent is to hear first which comments it has left."""
        briefed = connection.call("brief", self._briefing) if self._briefing else {}
        self._briefing = None
        if "unaddressed" not in briefed:
            return None
        if briefed["hasPosted"] and self._stops_to_tell:
            return before_waiting(briefed["unaddressed"])
        progress(left_in_words(briefed["unaddressed"]))
        return None

    def _still_holds(self, connection: Connection, approval: int | None) -> bool:
        """This command may have been paused for hours between the daemon's answer and now."""
        return (
            not approval or connection.call("confirm", {"file": self._call.file, "approvalNumber": approval})["holds"]
        )

    def _await_successor(self, old: Connection) -> None:
        give_up = time.monotonic() + HANDOVER_SECONDS
        old.wait_until_closed()
        while time.monotonic() < give_up:
            # The lock is taken before the socket listens, so the lock alone would not tell.
            successor = Connection.open(self._call.settings)
            if successor:
                successor.close()
                return
            time.sleep(0.02)


def await_feedback(call: Invocation) -> None:
    replies, replies_id = _replies(call)
    _keep_time(call, has_replies=bool(replies))
    _wait_and_print(call, Wait(call, replies, _timeout_ms(call), replies_id))


def review(call: Invocation) -> Json | None:
    from plancanvas.commands.opening import open_plan, origin_in_words
    from plancanvas.commands.reach import tell_where

    _keep_time(call, has_replies=False)
    opened = open_plan(call)
    if opened["status"] != "open":
        return opened
    tell_where(opened)
    _keep_time(call, has_replies=False)
    chosen = {name: opened[name] for name in ("file", "chosen")} if "chosen" in opened else {}
    if "missing" in opened:
        progress(f"Not found in the repository: {', '.join(each['text'] for each in opened['missing'])}")
    if "maybeFrom" in opened:
        progress(call.filled(origin_in_words(opened["maybeFrom"])))
    if chosen:
        progress(f"The plan is {call.file}")
    _wait_and_print(call, Wait(call, timeout_ms=_timeout_ms(call)), chosen)
    return None


def presented(call: Invocation, result: Json) -> str:
    """The result as the agent reads it. Harnesses cut long output, so a long one is also saved."""
    formatted, result = as_json, result | {"next_step": with_flags(result["next_step"], _flags(call))}
    if call.arguments.get("compact"):
        formatted, result = as_compact_json, compact_result(result, call.file)
    text = formatted(call.finished(result))
    if len(text) <= MAX_INLINE_RESULT_CHARS:
        return text
    from plancanvas.host.files import write_atomically
    from plancanvas.host.settings import path_key

    path = call.settings.path("files", path_key(call.file), f"result-{result['items'][-1]['id']}.json")
    hint = "This output is long. If it is cut, read resultFile. "
    text = formatted(call.finished(result | {"resultFile": path, "next_step": hint + result["next_step"]}))
    try:
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        write_atomically(path, encoded(text))
    except OSError:
        hint = "This output is long. If it is cut, run `{cli} history {file}`. "
        return formatted(call.finished(result | {"next_step": hint + result["next_step"]}))
    return text


def _wait_and_print(call: Invocation, wait: Wait, added: Json | None = None) -> None:
    def interrupt(number: int, frame: object) -> None:
        raise Failure(
            "interrupted",
            "The wait was interrupted. Nothing is lost.",
            with_flags("Run `{cli} await {file}` again to go on waiting.", _flags(call)),
        )

    for number in (SIGTERM, SIGINT):
        signal(number, interrupt)
    progress(f"Waiting for the person's feedback on {os.path.basename(call.file)}")
    result = wait.result(lambda: _still_waiting(call)) | (added or {})
    # A signal from here on simply ends the process: a second JSON object must not follow the first.
    for number in (SIGTERM, SIGINT):
        signal(number, lambda *_: os._exit(1))
    signal(SIGALRM, lambda *_: None)
    try:
        write_out(presented(call, result))
    except OSError:
        progress(call.filled("Nobody reads this output, so the feedback stays queued for `{cli} await {file}`."))
        call.exit_code = 1
    else:
        wait.acknowledge(result, GRACE_SECONDS if _timeout_ms(call) is not None else ACKNOWLEDGE_SECONDS)


def _still_waiting(call: Invocation) -> None:
    """Silence is the person's only while the daemon answers. If it hangs, this fails and says so."""
    calls.ask_if_running(call.settings, "hello", patience=SILENCE_SECONDS)
    progress("Still waiting for the person.")


def _keep_time(call: Invocation, has_replies: bool) -> None:
    """An alarm ends the command wherever it is stuck: at a lock, in a start or on the socket."""

    batch = call.arguments.get("batch") or ""

    def give_up(number: int, frame: object) -> None:
        write_out(presented(call, after_silence(has_replies, "" if batch == "-" else batch)))
        os._exit(0)

    if (timeout_ms := _timeout_ms(call)) is not None:
        signal(SIGALRM, give_up)
        setitimer(ITIMER_REAL, min(timeout_ms / 1000 + GRACE_SECONDS, LONGEST_ALARM_SECONDS))


def _replies(call: Invocation) -> tuple[list[Json], str]:
    if call.arguments["batch"] is None:
        text = call.text("reply")
        return [{"text": text}] if text.strip() else [], ""
    if call.arguments["reply"] is not None:
        raise Failure(
            "usage", "await takes either `--reply` or `--batch`.", "In a batch, a reply without `to` goes to the chat."
        )
    return read_batch(call)


def _flags(call: Invocation) -> str:
    timeout = call.arguments.get("timeout_ms")
    return " ".join(["--compact"] * bool(call.arguments.get("compact")) + [f"--timeout-ms {timeout}"] * bool(timeout))


def _timeout_ms(call: Invocation) -> int | None:
    given = call.arguments.get("timeout_ms")
    if given is not None and not (given.isdecimal() and len(given) < 13):
        raise Failure("usage", f"--timeout-ms is {given!r}, not a number of milliseconds.", "Give a whole number.")
    return None if given is None else int(given)
