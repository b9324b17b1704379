"""Serves a script on loopback as if it were a model."""

import itertools
import json
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from contrib.harnesses.turns import Answer, Api, Prompt, Steps
from plancanvas.errors import Json


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, api: Api, script: Callable[[Prompt], Steps[None]], transcript: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.has_finished = False
        self.failure: Exception | None = None
        self._api, self._script, self._transcript = api, script, transcript
        self._steps: Steps[None] | None = None
        self._numbers = itertools.count(1)
        self._turn = threading.Lock()

    def events_for(self, request: Json) -> list[Json]:
        prompt = self._api.read(request)
        with self._turn:
            # A request without tools is a chore of the harness's, such as naming the session.
            answer = self._next_answer(prompt) if prompt.tools else "A review"
            return list(self._api.stream(answer, f"call_{next(self._numbers)}"))

    def _next_answer(self, prompt: Prompt) -> Answer:
        answer: Answer = "Done."
        try:
            if self._steps is None:
                self._steps = self._script(prompt)
                answer = next(self._steps)
            elif not self.failure:
                answer = self._steps.send(prompt)
        except StopIteration:
            self.has_finished = True
        except Exception as error:
            self.failure = error
        with self._transcript.open("a", encoding="utf-8") as file:
            file.write(f"--- harness\n{prompt.news}\n--- model\n{answer}\n")
        return answer


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count" in self.path:
            self.send_error(404, "The scripted model counts no tokens")
            return
        events = self.server.events_for(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *args: object) -> None:
        """The transcript says more."""
