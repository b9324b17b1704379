"""The client's end of the control socket."""

from __future__ import annotations

import json
import socket

from plancanvas.client import diagnosis
from plancanvas.errors import Failure, Json
from plancanvas.host.settings import START_SECONDS, Settings

# The hot commands load this module, so they skip what only the annotations need.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Disconnected(Exception):
    """The daemon went away before it answered."""


class Connection:
    def __init__(self, settings: Settings, channel: socket.socket) -> None:
        self.settings = settings
        # The build that the daemon has accepted this command as. Each request names it.
        self.build = ""
        self._channel = channel
        self._received = bytearray()

    @classmethod
    def open(cls, settings: Settings) -> Connection | None:
        """Return a connection to the daemon's socket, or None if nothing listens there."""
        settings.require_private_socket_folder()
        channel = None
        try:
            channel = socket.socket(socket.AF_UNIX)
            channel.connect(settings.socket)
        except OSError as error:
            if channel:
                channel.close()
            if isinstance(error, FileNotFoundError | ConnectionRefusedError | NotADirectoryError):
                return None
            raise diagnosis.socket_refused(settings, error) from None
        return cls(settings, channel)

    def call(
        self,
        method: str,
        params: Json | None = None,
        timeout: float = 3 * START_SECONDS,
        while_waiting: Callable[[], None] | None = None,
    ) -> Json:
        """Send a request and return its result.

        After each `timeout` seconds of silence, call `while_waiting`, or fail if there is no such function.
        """
        params = {"build": self.build} | (params or {})
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        try:
            self._channel.settimeout(timeout)
            self._channel.sendall(json.dumps(request).encode() + b"\n")
            answer = json.loads(self._read_line(while_waiting))
        except TimeoutError:
            raise diagnosis.unresponsive(self.settings) from None
        except OSError:
            raise Disconnected from None
        error = answer.get("error")
        if error:
            if error.get("data", {}).get("code") == "storage-lost":
                # The daemon exits, and the request goes to its successor.
                self.wait_until_closed()
                raise Disconnected
            raise (Failure.from_json(error["data"]) if "data" in error else Failure("protocol", error["message"]))
        result: Json = answer["result"]
        return result

    def wait_until_closed(self) -> None:
        """Wait for a stopping daemon to close the connection, which it does after freeing its port and lock."""
        try:
            self._channel.settimeout(START_SECONDS)
            self._channel.recv(1)
        except OSError:
            return

    def hang_up(self) -> None:
        """Shut the connection down, which also ends a call that another thread is blocked in."""
        try:
            self._channel.shutdown(socket.SHUT_RDWR)
        except OSError:
            return

    def close(self) -> None:
        self._channel.close()

    def _read_line(self, while_waiting: Callable[[], None] | None) -> bytearray:
        while not self._received.endswith(b"\n"):
            try:
                chunk = self._channel.recv(1 << 16)
            except TimeoutError:
                if while_waiting is None:
                    raise
                while_waiting()
                continue
            if not chunk:
                raise Disconnected
            self._received += chunk
        line, self._received = self._received, bytearray()
        return line
