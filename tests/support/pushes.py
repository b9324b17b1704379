"""What a page is sent when it connects, without a browser."""

import asyncio
import json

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
    """A page that stays connected, for a caller with no event loop."""

    def __init__(self, person):
        self.bytes_received, self._marked = 0, None
        self._loop = asyncio.new_event_loop()

        async def connect():
            self._socket = await websocket_connect(f"ws://{person.host}{person.api}/socket", max_message_size=2**30)
            await self._socket.write_message(json.dumps({"token": person.token}))

        self._loop.run_until_complete(connect())

    def until(self, holds, seconds=600):
        """The last push of each type since the previous call, once `holds` is true of them."""

        async def listen():
            latest = {}
            while not holds(latest):
                text = await self._socket.read_message()
                self.bytes_received += len(text)
                push = json.loads(text)
                latest[push["type"]] = push
            return latest

        return self._loop.run_until_complete(asyncio.wait_for(listen(), seconds))

    def until_marked(self):
        """For a text that it had no marks of."""
        latest = self.until(lambda latest: "marks" in latest and latest["marks"]["sha256"] != self._marked)
        self._marked = latest["marks"]["sha256"]
        return latest

    def close(self):
        async def close():
            self._socket.close()
            while await self._socket.read_message():
                pass

        self._loop.run_until_complete(close())
        self._loop.close()
