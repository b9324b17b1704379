"""The detached start, for the CLI alone. It reads stdout and stderr, one pipe, until we close it."""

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
    # All that the imports make stays, so no collection need go through it, now or later.
    gc.disable()
    from plancanvas.daemon.process.main import serve

    gc.freeze()
    gc.enable()
    serve(Settings(), "127.0.0.1", on_ready=lambda url: report({"ready": url}))
except Failure as failure:
    report(failure.to_json())
