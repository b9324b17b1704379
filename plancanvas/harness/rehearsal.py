"""Plays a whole review with a scratch daemon and a scratch plan, so that `doctor` knows the installation works."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from tornado import httpclient, websocket

from plancanvas.errors import Failure, Json
from plancanvas.host.settings import START_SECONDS

PLAN = "# Rehearsal\n\n```python\nprint(1)\n```\n\nRetry the upload three times.\n"
REVISED = "# Rehearsal\n\nBack up first.\n\n```python\nprint(1)\n```\n\nRetry the upload five times.\n"
_REMEDY = "Install plancanvas again. `{cli} server` shows a daemon's failure in full."


def rehearse() -> str:
    with tempfile.TemporaryDirectory(prefix="plancanvas-") as scratch:
        rehearsal = _Rehearsal(Path(scratch))
        try:
            asyncio.run(asyncio.wait_for(rehearsal.play(), 3 * START_SECONDS))
        except TimeoutError:
            raise Failure("doctor", f"A scratch review hung at this step: {rehearsal.step}.", _REMEDY) from None
        finally:
            with suppress(Failure):
                rehearsal.command("stop")
    return "A scratch plan was opened, shown, commented on, revised, approved and checked."


class _Rehearsal:
    def __init__(self, folder: Path) -> None:
        self.step = ""
        self._plan = folder / "plan.md"
        scratch = {"PLANCANVAS_STATE_DIR": str(folder / "state"), "PLANCANVAS_PORT": "0"}
        # A public URL would lead to the person's real daemon, so it is unset.
        scratch |= {"PLANCANVAS_PUBLIC_URL": "", "ECC_PLAN_CANVAS_PUBLIC_URL": ""}
        # If this process is killed, the scratch daemon soon exits by itself.
        self._environment = os.environ | scratch | {"PLANCANVAS_IDLE_MS": "30000"}

    async def play(self) -> None:
        plan = str(self._plan)
        with self._doing("open"):
            self._plan.write_text(PLAN)
            opened = self.command("open", plan, "--no-open")
            url = urlsplit(opened["url"])
            self._api, self._token = f"{url.netloc}/api/session/{opened['key']}", url.fragment.removeprefix("token=")
        with self._doing("show the page"):
            for path in (url.path, "/static/shell/main.js"):
                await httpclient.AsyncHTTPClient().fetch(f"http://{url.netloc}{path}")
            self._tab = await websocket.websocket_connect(f"ws://{self._api}/socket")
            await self._tab.write_message(json.dumps({"token": self._token}))
            await self._until_shown("three")
        with self._doing("comment"):
            await self._send({"kind": "annotation", "text": "More", "anchor": {"lines": {"start": 7, "end": 7}}}, 1)
        with self._doing("revise"):
            self._plan.write_text(REVISED)
            await self._until_shown("five")
            self._tab.close()
            _expect(self.command("await", plan)["items"][0]["anchor"]["lines"]["start"], 9)
        with self._doing("approve"):
            await self._send({"kind": "verdict", "verdict": "approve"}, self.command("threads", plan)["revision"])
            _expect(self.command("await", plan)["items"][0]["verdict"], "approve")
        with self._doing("check"):
            _expect(self.command("check", plan)["status"], "approved")

    def command(self, *words: str) -> Json:
        command = [sys.executable, "-P", "-m", "plancanvas", *words]
        try:
            done = subprocess.run(command, env=self._environment, capture_output=True, timeout=2 * START_SECONDS)
            result: Json = json.loads(done.stdout)
        except (OSError, ValueError, subprocess.TimeoutExpired) as error:
            raise Failure("doctor", f"`{words[0]}` gave no result: {error}", _REMEDY) from None
        if "error" in result:
            raise Failure.from_json(result)
        return result

    @contextmanager
    def _doing(self, step: str) -> Iterator[None]:
        self.step = step
        try:
            yield
        except Exception as error:
            remedy = error.next_step if isinstance(error, Failure) else _REMEDY
            raise Failure("doctor", f"A scratch review failed at this step: {step}. {error}", remedy) from None

    async def _until_shown(self, word: str) -> None:
        while text := await self._tab.read_message():
            message = json.loads(text)
            if message["type"] == "error":
                raise Failure("doctor", message["error"], _REMEDY)
            if message["type"] == "plan" and any(word in html for _, html in message["html"]):
                return
        raise Failure("doctor", "The daemon closed the page's connection.", _REMEDY)

    async def _send(self, item: Json, revision: int) -> None:
        await httpclient.AsyncHTTPClient().fetch(
            f"http://{self._api}/feedback",
            method="POST",
            headers={"Authorization": f"Bearer {self._token}"},
            body=json.dumps({"items": [item], "revision": revision}),
        )


def _expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise Failure("doctor", f"It gave {found!r} instead of {wanted!r}.", _REMEDY)
