"""Our own pages and their files. None holds anything about a review."""

import os

from tornado import web

from plancanvas.builds import page_build
from plancanvas.daemon.web.base import Handler
from plancanvas.errors import Failure
from plancanvas.mermaid import STATIC_DIR

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
    "connect-src 'self' {sockets}; frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def static_text(name: str) -> str:
    with open(os.path.join(STATIC_DIR, name), encoding="utf-8") as file:
        return file.read()


class Page(Handler):
    def initialize(self, name: str) -> None:
        self._name = name

    def get(self) -> None:
        self.set_header("Content-Security-Policy", _POLICY.format(sockets=self.own_source("ws")))
        self.set_header("Cross-Origin-Opener-Policy", "same-origin")
        self.write(static_text(self._name).replace("<html", f'<html data-build="{page_build()}"', 1))


class Files(Handler, web.StaticFileHandler):
    open_to_frames = True

    def compute_etag(self) -> str:
        # Tornado's own is a hash that it never computes again.
        info = self._stat()
        return f'"{info.st_size:x}-{info.st_mtime_ns:x}"'

    def set_extra_headers(self, path: str) -> None:
        # Mermaid's folder is named by its version.
        self.set_header("Cache-Control", "max-age=31536000, immutable" if path.startswith("vendor/") else "no-cache")

    def get_content_type(self) -> str:
        # The system's own table has .js as text/plain in places, and then no module loads.
        return "text/javascript" if self.path.endswith((".js", ".mjs")) else super().get_content_type()


class NotFound(Handler):
    def prepare(self) -> None:
        super().prepare()
        raise Failure("not-found", "There is nothing at this address.")
