"""A web server on another loopback port. It stands for a host that a plan names, and notes all that reaches it."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><rect width="40" height="20"/></svg>'
FILES = {
    "svg": ("image/svg+xml", PICTURE),
    "css": ("text/css", "h1 { color: rgb(1, 2, 3) }"),
    "js": ("text/javascript", "window.library = 'loaded'"),
}


class Handler(BaseHTTPRequestHandler):
    def setup(self):
        self.server.connections += 1
        super().setup()

    def do_GET(self):
        self.server.paths.append(self.path)
        kind, text = FILES.get(self.path.partition("?")[0].rpartition(".")[2], ("text/html", "<p>Elsewhere</p>"))
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(text.encode())

    do_POST = do_HEAD = do_OPTIONS = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def other_host():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths, server.connections = [], 0
        server.origin = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
