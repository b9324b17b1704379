"""Serves the commands' requests: JSON-RPC 2.0 on the Unix socket, with one JSON text on each line."""

import asyncio
import json
import logging
import os
import socket
from collections.abc import Awaitable, Callable
from typing import Any

from plancanvas.errors import Failure, Json
from plancanvas.host.settings import MAX_REQUEST_BYTES
from plancanvas.host.system import peer_of
from plancanvas.review.fields import parse_json

log = logging.getLogger(__name__)

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
REFUSED = -32000
_CODES = {"unknown-method": METHOD_NOT_FOUND, "bad-request": INVALID_PARAMS}
_DRAIN_SECONDS = 1

# A call is given the method's name, its parameters, and the caller's pid.
Call = Callable[[str, Any, int], Awaitable[Json]]


class ControlServer:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._connections = 0
        self._requests: set[asyncio.Task[None]] = set()

    async def start(self, listener: socket.socket) -> None:
        # From Python 3.13 on, asyncio's Unix server deletes the socket's file, which may be systemd's.
        # The plain server does not, and with a duplicate it leaves our own descriptor open too.
        self._server = await asyncio.start_server(
            self._serve, sock=listener.dup(), limit=MAX_REQUEST_BYTES, backlog=512
        )

    @property
    def is_busy(self) -> bool:
        return self._connections > 0

    def stop_accepting(self) -> None:
        self._server.close()

    async def drain(self) -> None:
        """Give the requests that are under way a moment to be answered."""
        if self._requests:
            await asyncio.wait(self._requests, timeout=_DRAIN_SECONDS)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        own: set[asyncio.Task[None]] = set()
        self._connections += 1
        try:
            pid, uid = peer_of(writer.get_extra_info("socket"))
            # Each request is a task, so that this loop notices at once when a waiting caller hangs up.
            while uid == os.getuid() and (line := await reader.readline()):
                task = asyncio.create_task(self._answer_line(line, pid, writer))
                for tasks in (own, self._requests):
                    tasks.add(task)
                    task.add_done_callback(tasks.discard)
                await asyncio.sleep(0)
        except ValueError:
            # `readline` raises this for a line over the limit.
            _send(writer, _error(None, INVALID_REQUEST, f"A request is at most {MAX_REQUEST_BYTES} bytes."))
        except OSError:
            pass
        finally:
            self._connections -= 1
            for task in own:
                task.cancel()
            writer.close()

    async def _answer_line(self, line: bytes, pid: int, writer: asyncio.StreamWriter) -> None:
        try:
            request = parse_json(line)
        except Failure:
            return _send(writer, _error(None, PARSE_ERROR, "Parse error"))
        if isinstance(request, list) and request:
            answers = [await self._answer(each, pid) for each in request]
            return _send(writer, [answer for answer in answers if answer])
        return _send(writer, await self._answer(request, pid))

    async def _answer(self, request: Any, pid: int) -> Json | None:
        if not (
            isinstance(request, dict)
            and request.get("jsonrpc") == "2.0"
            and isinstance(request.get("method"), str)
            and type(request.get("id")) in (str, int, float, type(None))
        ):
            return _error(None, INVALID_REQUEST, "Invalid Request")
        request_id = request.get("id")
        try:
            result = await self._call(request["method"], request.get("params", {}), pid)
            answer = {"jsonrpc": "2.0", "id": request_id, "result": result}
        except Failure as failure:
            answer = _error(request_id, _CODES.get(failure.code, REFUSED), str(failure), failure)
        except Exception as error:
            log.exception("a request failed")
            message = f"The daemon failed with {type(error).__name__}."
            unexpected = Failure("internal", message, "See daemon.log in the state folder, and try again.")
            answer = _error(request_id, INTERNAL_ERROR, message, unexpected)
        return answer if "id" in request else None


def _error(request_id: object, code: int, message: str, failure: Failure | None = None) -> Json:
    error: Json = {"code": code, "message": message}
    if failure:
        error["data"] = failure.to_json()
    return {"jsonrpc": "2.0", "id": request_id, "error": error}


def _send(writer: asyncio.StreamWriter, answer: object) -> None:
    if answer and not writer.is_closing():
        writer.write(json.dumps(answer).encode() + b"\n")
