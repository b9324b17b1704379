"""Images that the person attaches. Each is a file named by its content, so the agent can be given a path."""

import hashlib
import os
import re
import shutil

from plancanvas.errors import Failure
from plancanvas.host.files import write_atomically
from plancanvas.review.messages import Attachment

_SIGNATURES = {"png": rb"\x89PNG\r\n\x1a\n", "jpeg": rb"\xff\xd8\xff", "webp": rb"RIFF....WEBP"}
IMAGE_TYPES = [f"image/{kind}" for kind in _SIGNATURES]
_NAME = re.compile(rf"[0-9a-f]{{16}}\.({'|'.join(_SIGNATURES)})")


class Attachments:
    def __init__(self, folder: str) -> None:
        self._folder = folder

    def add(self, key: str, image: bytes) -> str:
        """Store the image with the review's files, and return its name."""
        kind = next((kind for kind, signature in _SIGNATURES.items() if re.match(signature, image, re.S)), None)
        if kind is None:
            raise Failure(
                "bad-request", "That is not a PNG, JPEG or WebP image.", "Attach one of those.", cause="not-an-image"
            )
        name = f"{hashlib.sha256(image).hexdigest()[:16]}.{kind}"
        try:
            os.makedirs(os.path.join(self._folder, key), exist_ok=True)
            write_atomically(os.path.join(self._folder, key, name), image)
        except OSError as error:
            raise Failure(
                "storage-failed",
                f"The image cannot be saved: {error.strerror}.",
                "Free some disk space.",
                reason=error.strerror,
            ) from None
        return name

    def describe(self, key: str, name: str) -> Attachment:
        found, path = _NAME.fullmatch(name), os.path.join(self._folder, key, name)
        if not found or not os.path.isfile(path):
            raise Failure(
                "bad-request", "An attached image is no longer there.", "Attach it again.", cause="image-gone"
            )
        return Attachment(name, path, f"image/{found[1]}")

    def delete_all(self, key: str) -> None:
        shutil.rmtree(os.path.join(self._folder, key), ignore_errors=True)
