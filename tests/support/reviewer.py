"""The person's requests, without a browser."""

import http.client
import json
from typing import NamedTuple
from urllib.parse import urlsplit

from tests.support import PATIENCE_SECONDS


class Response(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def chat(text):
    return {"kind": "chat", "text": text}


def comment(text, start, end=None, **more):
    return {"kind": "annotation", "text": text, "anchor": {"lines": {"start": start, "end": end or start}}, **more}


APPROVE = {"kind": "verdict", "verdict": "approve"}
REQUEST_CHANGES = {"kind": "verdict", "verdict": "request-changes"}


class Reviewer:
    def __init__(self, url):
        parts = urlsplit(url)
        self.url = url
        self.host = parts.netloc
        self.port = parts.port
        self.key = parts.path.rpartition("/")[2]
        self.token = parts.fragment.removeprefix("token=")
        self.api = f"/api/session/{self.key}"

    def request(self, path, body=None, **headers):
        connection = http.client.HTTPConnection(self.host, timeout=PATIENCE_SECONDS)
        try:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return Response(response.status, response.headers, response.read())
        finally:
            connection.close()

    def post(self, *items, **fields):
        body = json.dumps({"items": items, **fields})
        return self.request(f"{self.api}/feedback", body, Authorization=f"Bearer {self.token}")

    def send(self, *items, **fields):
        response = self.post(*items, **fields)
        assert response.status == 200, response.body
        return response.json
