"""The reviewer: asks for changes twice, and approves once all of it is done and answered."""

import json
import subprocess
import threading

from contrib.harnesses.scene import Scene
from contrib.harnesses.turns import Derailed
from plancanvas.errors import Json
from tests.support import until
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, Reviewer, comment

ROUNDS = 2


def answer_to(text: str) -> str:
    """It arrives changed if any shell has read it."""
    return f"""On "{text}": it's `done`, with $(no) $HOME or \\ touched. 完了"""


class Person:
    def __init__(self, scene: Scene) -> None:
        self.rounds = 0
        self._cues = threading.Semaphore(0)
        self._scene = scene
        self._expected_plan = scene.plan.read_text("utf-8")
        self._expected_answers: list[str] = []

    def take_url(self, url: str) -> None:
        self._page = Reviewer(url)

    def cue(self) -> None:
        self._cues.release()

    def act_on_cue(self) -> None:
        self._cues.acquire()
        until(lambda: self._ask("status")["sessions"][0]["presence"] == "listening")
        history = self._ask("history", str(self._scene.plan))
        self._check_work(history)
        items = self._requests() if self.rounds < ROUNDS else [APPROVE]
        self._page.send(*items, revision=history["revision"])

    def _check_work(self, history: Json) -> None:
        if self._scene.plan.read_text("utf-8") != self._expected_plan:
            raise Derailed(f"After round {self.rounds}, the plan is not as the person suggested.")
        asked = {item["id"]: item["text"] for item in history["items"] if item["kind"] == "annotation"}
        answers = [item for item in history["items"] if item["from"] == "agent"]
        if [answer["text"] for answer in answers] != self._expected_answers:
            raise Derailed(f"The person expected the answers {self._expected_answers}, and got {answers}.")
        if [answer["thread"] for answer in answers if "thread" in answer] != list(asked):
            raise Derailed(f"The answers are not under their comments: {answers}")

    def _requests(self) -> list[Json]:
        self.rounds += 1
        text = self._expected_plan
        prose = [
            (number, line)
            for number, line in enumerate(text.split("\n"), 1)
            if line[:1].isalpha() and line == line.strip() and text.count(line) == 1
        ]
        if not prose:
            raise Derailed("The plan has no line of prose to comment on.")
        (asked_at, _), (changed_at, old) = prose[len(prose) // 2], prose[-1]
        new = f"{old} Revised in round {self.rounds}."
        self._expected_plan = text.replace(old, new)
        items = [
            comment(f"Why this, in round {self.rounds}?", asked_at),
            comment("Say so.", changed_at, suggestion={"new": new}),
            REQUEST_CHANGES | {"text": "Nearly there."},
        ]
        self._expected_answers += [answer_to(item["text"]) for item in items]
        return items

    def _ask(self, *words: str) -> Json:
        return dict(json.loads(subprocess.run(["plancanvas", *words], capture_output=True, check=True).stdout))
