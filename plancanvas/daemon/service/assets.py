"""Notices when a picture, style or script that the frame has loaded from the plan's folder changes."""

from plancanvas.planfile import file_stamp

MAX_WATCHED = 200


class Assets:
    def __init__(self) -> None:
        self.version = 0
        self._stamps: dict[str, tuple[int, ...]] = {}

    def note(self, path: str) -> None:
        if len(self._stamps) < MAX_WATCHED:
            self._stamps.setdefault(path, file_stamp(path))

    def have_changed(self) -> bool:
        before, self._stamps = self._stamps, {path: file_stamp(path) for path in self._stamps}
        self.version += before != self._stamps
        return before != self._stamps
