"""A terminal under tmux, in which a harness shows its interactive interface and a script types."""

import re
import shlex
import subprocess
import time

from contrib.harnesses.scene import Scene
from contrib.harnesses.turns import Derailed

_PATIENCE_SECONDS = 90
# An interface takes keys that come faster than this for pasted text, in which Enter submits nothing.
_KEY_GAP_SECONDS = 0.7


class Terminal:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def start(self, command: list[str], environment: dict[str, str]) -> None:
        size = ["-x", "180", "-y", "60"]
        tmux = self._tmux("new-session", "-d", *size, shlex.join(command))
        subprocess.run(tmux, cwd=self._scene.project, env=environment, check=True)

    def is_open(self) -> bool:
        """False once the harness has exited."""
        return subprocess.run(self._tmux("has-session"), capture_output=True).returncode == 0

    def screen(self) -> str:
        return subprocess.run(self._tmux("capture-pane", "-p"), capture_output=True, text=True).stdout

    def wait_for(self, pattern: str) -> str:
        """Returns the match, once the screen shows one."""
        give_up = time.monotonic() + _PATIENCE_SECONDS
        while not (found := re.search(pattern, self.screen())):
            if time.monotonic() > give_up or not self.is_open():
                raise Derailed(f"The terminal did not show {pattern}, but this:\n{self.screen().strip()}")
            time.sleep(0.2)
        return found[0]

    def press(self, *keys: str) -> None:
        """The keys have tmux's names, such as Enter, Down, Escape and C-c."""
        for key in keys:
            time.sleep(_KEY_GAP_SECONDS)
            subprocess.run(self._tmux("send-keys", key), check=True)

    def submit(self, text: str) -> None:
        time.sleep(_KEY_GAP_SECONDS)
        subprocess.run(self._tmux("send-keys", "-l", "--", text), check=True)
        self.press("Enter")

    def _tmux(self, *words: str) -> list[str]:
        return ["tmux", "-u", "-f", "/dev/null", "-S", str(self._scene.root / "tmux"), *words]
