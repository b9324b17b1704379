"""Fills in the systemd user units with this installation's paths."""

import os
import re
from pathlib import Path

from plancanvas.harness.catalogue import shipped
from plancanvas.host.public_url import public_origin
from plancanvas.host.settings import DEFAULT_PORT, Settings

AFTER_SETUP = "Run: plancanvas stop; systemctl --user daemon-reload; systemctl --user enable --now plancanvas.socket"
# `systemctl disable` fails once the units' files are gone, so `setup` itself removes the link that enables them.
AFTER_REMOVAL = "Run: systemctl --user stop plancanvas.socket plancanvas.service; systemctl --user daemon-reload"
ENABLING_LINK = "sockets.target.wants/plancanvas.socket"


def units_folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd/user")


def is_set_up() -> bool:
    return (units_folder() / "plancanvas.service").exists()


def units(command: str, environment: str, socket: str, port: int) -> dict[str, str]:
    """Return the text of each unit by its file name. The arguments must be in systemd's own syntax."""
    values = {"command": command, "environment": environment, "socket": socket, "port": str(port)}
    return {
        name: re.sub(r"\{(\w+)\}", lambda found: values[found[1]], shipped(name))
        for name in ("plancanvas.service", "plancanvas.socket")
    }


def units_for(settings: Settings, program: str) -> dict[Path, str]:
    variables = {"STATE_DIR": settings.state_dir, "IDLE_MS": settings.idle_ms, "MERMAID_URL": settings.mermaid_url}
    variables["PUBLIC_URL"] = public_origin(settings.public_url)
    environment = " ".join(_quoted(f"PLANCANVAS_{name}={value}") for name, value in variables.items() if value != "")
    # The unit keeps the port that is in use, so that open tabs and their drafts go on working.
    port = settings.port or next(iter(settings.kept_ports()), DEFAULT_PORT)
    texts = units(_quoted(program), environment, settings.socket.replace("%", "%%"), port)
    return {units_folder() / name: text for name, text in texts.items()}


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%").replace("\n", "\\n") + '"'
