"""Starts the daemon detached. The CLI reads our stdout and stderr, which are one pipe, until `report` closes it."""

import gc
import json
import os

from plancanvas.errors import Failure
from plancanvas.host.settings import Settings


def report(message: object) -> None:
    print(json.dumps(message), flush=True)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    os.close(nowhere)


os.chdir("/")

try:
    # A cold `open` waits for this import. All that it makes stays alive, so collecting would only cost time.
    gc.disable()
    from plancanvas.daemon.process.main import serve

    gc.freeze()
    gc.enable()
    serve(Settings(), "127.0.0.1", on_ready=lambda url: report({"ready": url}))
except Failure as failure:
    report(failure.to_json())
