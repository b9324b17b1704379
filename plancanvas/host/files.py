"""Writes a file so that no reader or crash ever meets half of it, and tells whether a file has been saved."""

import os

from plancanvas.host.system import flush_to_disk


def write_atomically(path: str, content: bytes, mode: int = 0o600) -> None:
    temporary = f"{path}.{os.getpid()}.tmp"
    try:
        with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as file:
            os.fchmod(file.fileno(), mode)
            file.write(content)
            file.flush()
            flush_to_disk(file.fileno())
        os.replace(temporary, path)
        flush_folder_of(path)
    finally:
        if os.path.lexists(temporary):
            os.unlink(temporary)


def flush_folder_of(path: str) -> None:
    """Flush the file's folder. A new name outlasts a power cut only once its folder is on disk."""
    folder = os.open(os.path.dirname(path), os.O_RDONLY)
    try:
        flush_to_disk(folder)
    finally:
        os.close(folder)


def file_stamp(path: str) -> tuple[int, ...]:
    """Return a value that changes with each save of the file, or () if there is no file."""
    try:
        info = os.stat(path)
    except (OSError, ValueError):
        return ()
    return info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns
