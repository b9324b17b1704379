"""What a page is sent when it connects, without a browser."""

import asyncio
import json
import queue
import threading

from tornado.websocket import websocket_connect

from tests.support import PATIENCE_SECONDS


def pushes(host, path, token, until, *requests):
    """The last push of each type, once `until` holds of them."""

    async def listen():
        socket, latest = await websocket_connect(f"ws://{host}{path}"), {}
        try:
            for message in ({"token": token}, *requests):
                await socket.write_message(json.dumps(message))
            while not until(latest):
                push = json.loads(await socket.read_message())
                latest[push["type"]] = push
            return latest
        finally:
            socket.close()
            while await socket.read_message():
                pass

    return asyncio.run(asyncio.wait_for(listen(), PATIENCE_SECONDS))


def page(person, *requests):
    """With requests, it returns once they have been acted on: they are taken in order, and a last one is refused."""
    last, sign = ([["not a request"]], "error") if requests else ([], "round")
    return pushes(person.host, f"{person.api}/socket", person.token, lambda latest: sign in latest, *requests, *last)


def inbox(agent, until=lambda entries: True):
    host, _, token = agent.run("status")["url"].removeprefix("http://").partition("/#token=")
    return inbox_at(host, token, until)


def inbox_at(host, token, until=lambda entries: True):
    latest = pushes(host, "/api/inbox", token, lambda latest: "inbox" in latest and until(latest["inbox"]["reviews"]))
    return latest["inbox"]["reviews"]


class Listener:
    """A page that stays connected. It reads at once, as a browser does, or it would answer no pings."""

    def __init__(self, person, seconds=PATIENCE_SECONDS):
        self.bytes_received, self._marked, self._seconds = 0, None, seconds
        self._received = queue.SimpleQueue()
        self._thread = threading.Thread(target=asyncio.run, args=[self._listen(person)], daemon=True)
        self._thread.start()

    async def _listen(self, person):
        socket = await websocket_connect(f"ws://{person.host}{person.api}/socket", max_message_size=2**30)
        loop = asyncio.get_running_loop()
        self._hang_up = lambda: loop.call_soon_threadsafe(socket.close)
        await socket.write_message(json.dumps({"token": person.token}))
        while text := await socket.read_message():
            self._received.put(text)

    def until(self, holds):
        """The last push of each type since the previous call, once `holds` is true of them."""
        latest = {}
        while not holds(latest):
            text = self._received.get(timeout=self._seconds)
            self.bytes_received += len(text)
            push = json.loads(text)
            latest[push["type"]] = push
        return latest

    def until_marked(self):
        """For a text that it had no marks of."""
        latest = self.until(lambda latest: "marks" in latest and latest["marks"]["sha256"] != self._marked)
        self._marked = latest["marks"]["sha256"]
        return latest

    def close(self):
        self._hang_up()
        self._thread.join()
