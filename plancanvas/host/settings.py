"""Every setting and limit. Each command loads this module, so slow imports stand inside the functions."""

from __future__ import annotations

import os

from plancanvas.errors import Failure
from plancanvas.host.system import real_path

_USUAL_STATE_DIR = "~/.claude/plan-canvas"
_DATABASE = "reviews.db"

DEFAULT_PORT = 4517
DEFAULT_IDLE_MS = 30 * 60 * 1000
MERMAID_VERSION = "13.0.0"
# The state folder keeps the plans from Claude Code's plan mode and from stdin in these two folders.
PLAN_MODE_FOLDER = "plan-mode"
PIPED_FOLDER = "piped"
PICTURE_ENDINGS = {".apng", ".avif", ".bmp", ".gif", ".ico", ".jpeg", ".jpg", ".png", ".svg", ".webp"}

MEGABYTE = 1024 * 1024
MAX_PLAN_BYTES = 5 * MEGABYTE
MAX_FOLDER_BYTES = 20 * MEGABYTE
MAX_DOCUMENTS = 200
# This limit counts all files, whether they are documents or not.
MAX_FOLDER_FILES = 10_000
MAX_ASSET_BYTES = 64 * MEGABYTE
# The largest file of the repository that the pane beside the plan shows.
MAX_SHOWN_BYTES = MEGABYTE
MAX_ASSETS = 1_000
MAX_IMAGE_BYTES = 10 * MEGABYTE
MAX_REQUEST_BYTES = 16 * MEGABYTE
MAX_INPUT_BYTES = 2 * MEGABYTE
MAX_LOG_BYTES = MEGABYTE
MAX_MESSAGE_CHARS = 100_000
MAX_BATCH_ITEMS = 1_000
MAX_SNIPPET_CHARS = 200
MAX_INLINE_RESULT_CHARS = 16_000

TYPING_SECONDS = 30
THINKING_SECONDS = 90
HEARTBEAT_SECONDS = 60
PING_SECONDS = 15
TICKET_SECONDS = 120
START_SECONDS = 20
# How often a daemon is started, or a request sent, before a command gives up.
ATTEMPTS = 3

# The longest socket path that both Linux and macOS accept.
MAX_SOCKET_PATH_BYTES = 103


class Settings:
    """The environment's settings, checked, and the paths that follow from them."""

    def __init__(self) -> None:
        self.state_dir = _full_path(_variable("STATE_DIR")[1]) or _default_state_dir()
        self.port = _port()
        self.idle_ms = _idle_ms()
        self.mermaid_url = _mermaid_url()
        # `public_url.py` checks this value.
        self.public_url = _variable("PUBLIC_URL")[1]

    def path(self, *names: str) -> str:
        return os.path.join(self.state_dir, *names)

    @property
    def database(self) -> str:
        return self.path(_DATABASE)

    @property
    def ecc_files(self) -> list[str]:
        """Return the files in which ECC may have left its reviews, that of this state folder first."""
        moved = _moved_state_dir() if self.state_dir == _full_path(_USUAL_STATE_DIR) else ""
        folders = dict.fromkeys(filter(None, [self.state_dir, moved]))
        return [os.path.join(folder, "sessions.json") for folder in folders]

    @property
    def log(self) -> str:
        return self.path("daemon.log")

    @property
    def socket(self) -> str:
        usual = self.path("control.sock")
        if len(os.fsencode(usual)) <= MAX_SOCKET_PATH_BYTES:
            return usual
        # $TMPDIR is not used, because every process must arrive at the same path.
        return f"/tmp/plancanvas-{os.getuid()}/{path_key(self.state_dir)}.sock"

    def kept_ports(self) -> list[int]:
        """Return the port that earlier daemons served at, and then the one that stood in when that was taken."""
        try:
            with open(self.path("port")) as file:
                return [parse_port("The kept port", word) for word in file.read().split()]
        except (OSError, ValueError, Failure):
            return []

    def require_private_socket_folder(self) -> None:
        """Fail if the socket's folder in /tmp is not private. Another user could then speak for the daemon."""
        folder = os.path.dirname(self.socket)
        if folder != self.state_dir and os.path.lexists(folder):
            info = os.lstat(folder)
            if info.st_uid != os.getuid() or info.st_mode & 0o077:
                raise Failure(
                    "unsafe-socket",
                    f"{folder} is not private to you.",
                    "Remove it, or set PLANCANVAS_STATE_DIR to a shorter path.",
                )


def is_kept_copy(state_dir: str, plan: str) -> bool:
    """Return whether the plan is a text from plan mode or stdin, each of which we keep in a folder of its own."""
    above = os.path.dirname(os.path.dirname(plan))
    return above in (os.path.join(state_dir, PLAN_MODE_FOLDER), os.path.join(state_dir, PIPED_FOLDER))


def is_loopback(host: str) -> bool:
    import ipaddress

    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def path_key(path: str) -> str:
    import hashlib

    return hashlib.sha256(os.fsencode(path)).hexdigest()[:12]


def parse_port(name: str, value: str) -> int:
    if not (value.isdecimal() and len(value) <= 5 and int(value) <= 65535):
        raise _bad(name, value, "a port from 0 to 65535")
    return int(value)


def _full_path(given: str) -> str:
    return given and real_path(os.path.expanduser(given))


def _moved_state_dir() -> str:
    claude = os.environ.get("CLAUDE_CONFIG_DIR", "").strip()
    return claude and _full_path(os.path.join(claude, "plan-canvas"))


def _default_state_dir() -> str:
    """Return the default, which follows Claude's folder as ECC's does, unless that would leave reviews behind."""
    usual, moved = _full_path(_USUAL_STATE_DIR), _moved_state_dir()
    in_use = (folder for folder in (moved, usual) if folder and os.path.exists(os.path.join(folder, _DATABASE)))
    return next(in_use, moved or usual)


def _variable(suffix: str) -> tuple[str, str]:
    """Return the name and value of our variable or else of ECC's, or two empty strings if neither is set."""
    for name in (f"PLANCANVAS_{suffix}", f"ECC_PLAN_CANVAS_{suffix}"):
        value = os.environ.get(name, "").strip()
        if value:
            return name, value
    return "", ""


def _bad(name: str, value: str, expected: str) -> Failure:
    return Failure("bad-setting", f"{name} is {value!r}, which is not {expected}.", f"Correct or remove {name}.")


def _port() -> int | None:
    name, value = _variable("PORT")
    return parse_port(name, value) if value else None


def _idle_ms() -> int:
    name, value = _variable("IDLE_MS")
    if not value:
        return DEFAULT_IDLE_MS
    if value.lower() == "off":
        return 0
    if not value.isdecimal():
        raise _bad(name, value, "a whole number of milliseconds or 'off'")
    return int(value)


def _mermaid_url() -> str:
    name, value = _variable("MERMAID_URL")
    if value and not value.startswith(("http://", "https://")):
        raise _bad(name, value, "an http or https URL")
    return value
