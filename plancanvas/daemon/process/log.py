"""Sets up the daemon's log, which is bounded in size and holds no secret and no plan text."""

import logging
import sqlite3
import traceback
from logging.handlers import RotatingFileHandler

from plancanvas.host.settings import MAX_LOG_BYTES


class _RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Libraries quote requests in their log arguments and exceptions quote their input, so both are left out.
        is_ours = record.name.startswith("plancanvas")
        message = record.getMessage() if is_ours else str(record.msg).partition("\n")[0][:80]
        line = f"{self.formatTime(record)} {record.levelname} {message}"
        error = record.exc_info[1] if record.exc_info else None
        if error is None:
            return line
        cause = f": {error}" if isinstance(error, OSError | sqlite3.Error | ImportError) else ""
        stack = "".join(traceback.format_tb(error.__traceback__)).rstrip()
        return f"{line}: {type(error).__name__}{cause}\n{stack}"


def start_logging(path: str) -> None:
    handler = RotatingFileHandler(path, maxBytes=MAX_LOG_BYTES, backupCount=1, encoding="utf-8")
    handler.setFormatter(_RedactingFormatter())
    logging.raiseExceptions = False
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("plancanvas").setLevel(logging.INFO)
