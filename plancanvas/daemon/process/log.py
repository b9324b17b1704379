"""A bounded log that holds no secret and no plan text."""

import logging
import sqlite3
import traceback
from logging.handlers import RotatingFileHandler

from plancanvas.host.settings import MAX_LOG_BYTES


class _Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Libraries quote requests in their arguments, and exceptions quote their input.
        is_ours = record.name.startswith("plancanvas")
        message = record.getMessage() if is_ours else str(record.msg).partition("\n")[0][:80]
        line = f"{self.formatTime(record)} {record.levelname} {message}"
        if record.exc_info and (error := record.exc_info[1]):
            cause = f": {error}" if isinstance(error, OSError | sqlite3.Error | ImportError) else ""
            return (
                f"{line}: {type(error).__name__}{cause}\n{''.join(traceback.format_tb(error.__traceback__)).rstrip()}"
            )
        return line


def start_logging(path: str) -> None:
    handler = RotatingFileHandler(path, maxBytes=MAX_LOG_BYTES, backupCount=1, encoding="utf-8")
    handler.setFormatter(_Discreet())
    logging.raiseExceptions = False
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("plancanvas").setLevel(logging.INFO)
