"""The detached start, for the CLI alone. It reads stdout and stderr, one pipe, until we close it."""

import json
import os

from plancanvas.errors import Failure
from plancanvas.settings import Settings


def report(message: object) -> None:
    print(json.dumps(message), flush=True)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    os.close(nowhere)


# No longer the CLI's child, so a harness that kills a command's process tree leaves us alone.
if os.fork():
    os._exit(0)
# A pipe inherited from the agent's shell would keep its command from ever finishing.
os.closerange(3, 1024)
os.chdir("/")

try:
    from plancanvas.daemon.main import serve

    serve(Settings(), "127.0.0.1", on_ready=lambda url: report({"ready": url}))
except Failure as failure:
    report(failure.to_json())
