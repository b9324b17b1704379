"""The client's end of the control socket."""

from __future__ import annotations

import json
import socket

from plancanvas.errors import Failure, Json
from plancanvas.host.settings import START_SECONDS, Settings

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
        """None if nothing listens."""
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
            from plancanvas.client.trouble import socket_refused

            raise socket_refused(settings, error) from None
        return cls(settings, channel)

    def call(
        self,
        method: str,
        params: Json | None = None,
        patience: float = 3 * START_SECONDS,
        while_waiting: Callable[[], None] | None = None,
    ) -> Json:
        """Each time that `patience` seconds pass in silence, it calls `while_waiting` or else gives up."""
        params = {"build": self.build} | (params or {})
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        try:
            self._channel.settimeout(patience)
            self._channel.sendall(json.dumps(request).encode() + b"\n")
            answer = json.loads(self._read_line(while_waiting))
        except TimeoutError:
            from plancanvas.client.trouble import unresponsive

            raise unresponsive(self.settings) from None
        except OSError:
            raise Disconnected from None
        if error := answer.get("error"):
            if error.get("data", {}).get("code") == "storage-lost":
                # The daemon exits, and the request goes to its successor.
                self.wait_until_closed()
                raise Disconnected
            raise (Failure.from_json(error["data"]) if "data" in error else Failure("protocol", error["message"]))
        result: Json = answer["result"]
        return result

    def wait_until_closed(self) -> None:
        """A daemon that is stopping keeps its connections until it has let go of its port and lock."""
        try:
            self._channel.settimeout(START_SECONDS)
            self._channel.recv(1)
        except OSError:
            return

    def hang_up(self) -> None:
        """Also ends a call that another thread is blocked in."""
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
