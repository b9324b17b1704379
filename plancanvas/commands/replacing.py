"""Replaces the content of a file that somebody else may be saving at the same moment. Only `apply` uses this.

No file system offers "write only if unchanged". The nearest thing is to swap a prepared copy with the file, and then
look at what came out: if that is a save, it is swapped back. A file that a copy cannot stand in for is compared and
then overwritten in place, which leaves a gap of one system call.
"""

import os
import shutil
import zlib
from contextlib import suppress

from plancanvas.host.files import flush_folder_of
from plancanvas.host.system import flush_to_disk, swap_files


def replace_if_unchanged(file: str, old: bytes, new: bytes) -> bool:
    """Return False, and leave the newer save in place, if the file no longer holds `old`."""
    copy = _copy_path(file)
    try:
        if _prepare_copy(file, copy, new):
            if _content_of(file) != old:
                return False
            if swap_files(copy, file):
                return _keep_or_swap_back(file, copy, old, new)
    finally:
        remove_leftover(file)
    return _overwrite(file, old, new)


def remove_leftover(file: str) -> None:
    """Delete the file's copy, which a killed `apply` may also have left."""
    with suppress(OSError):
        os.unlink(_copy_path(file))


def _copy_path(file: str) -> str:
    """Return the copy's path. Its name is hidden, so no folder plan shows it, and short, so it always fits."""
    folder, name = os.path.split(file)
    return os.path.join(folder, f".plancanvas-{zlib.crc32(os.fsencode(name)):08x}.tmp")


def _prepare_copy(file: str, copy: str, content: bytes) -> bool:
    """Return False where a copy would lose the file's hard links or its owner, or the folder takes no new file."""
    info = os.stat(file)
    if info.st_nlink > 1:
        return False
    try:
        with open(os.open(copy, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as opened:
            own = os.fstat(opened.fileno())
            if (own.st_uid, own.st_gid) != (info.st_uid, info.st_gid):
                os.fchown(opened.fileno(), info.st_uid, info.st_gid)
            # `copystat` also copies the time of the last change, so it comes before the write.
            shutil.copystat(file, copy)
            opened.write(content)
            opened.flush()
            flush_to_disk(opened.fileno())
    except PermissionError:
        return False
    return True


def _keep_or_swap_back(file: str, copy: str, old: bytes, new: bytes) -> bool:
    """Return whether the swap stands. It is undone if the replaced file, now named `copy`, was a newer save."""
    if _content_of(copy) == old:
        flush_folder_of(file)
        # An editor that opened the file just before the swap is still writing to the replaced one.
        if _content_of(copy) == old:
            return True
    saved = _content_of(copy)
    swap_files(copy, file)
    if _content_of(copy) not in (new, saved):
        # An even later save went to the new file, and the latest save wins.
        swap_files(copy, file)
    flush_folder_of(file)
    return False


def _overwrite(file: str, old: bytes, new: bytes) -> bool:
    with open(file, "r+b") as opened:
        if opened.read() != old:
            return False
        try:
            _write_whole(opened.fileno(), new)
        except OSError:
            # The disk is full, but the old content has its space already.
            _write_whole(opened.fileno(), old)
            raise
        flush_to_disk(opened.fileno())
    return _content_of(file) == new


def _write_whole(descriptor: int, content: bytes) -> None:
    written = 0
    while written < len(content):
        written += os.pwrite(descriptor, content[written:], written)
    os.ftruncate(descriptor, len(content))


def _content_of(file: str) -> bytes:
    with open(file, "rb") as opened:
        return opened.read()
