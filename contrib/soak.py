"""Sends batches while waiters and the daemon are killed at random, then counts what went wrong.

python -m contrib.soak [--batches N] [--seed N]
"""

import argparse
import http.client
import json
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.agent import Agent
from tests.support.reviewer import APPROVE, REQUEST_CHANGES, chat, comment


class Soak:
    def __init__(self, folder: Path, seed: int) -> None:
        self.agent = Agent(folder, folder / "state")
        self.plan, self.person = self.agent.open("# Plan\n\nStep one.\n")
        self.seed = seed
        self.is_sending = True
        self.waiter = None
        self.accepted: list[str] = []
        self.clicked: set[str] = set()
        self.received: list[dict] = []
        self.kills: Counter[str] = Counter()

    def send(self, batches: int) -> None:
        """As the page does: the same batch, with the same id, until it gets an answer."""
        chance, revision = random.Random(self.seed), 1
        for number in range(batches):
            kinds = chance.choices(
                [chat(""), comment("", 3), REQUEST_CHANGES, APPROVE], [8, 8, 1, 2], k=chance.randint(1, 3)
            )
            items = [item | {"text": f"<{number}.{index}>"} for index, item in enumerate(kinds)]
            response = None
            while response is None:
                try:
                    response = self.person.post(*items, id=str(number), revision=revision)
                except (OSError, http.client.HTTPException):
                    time.sleep(0.02)
            if response.status != 200:
                raise RuntimeError(response.body)
            self.accepted += [item["text"] for item in items]
            self.clicked |= {item["text"] for item in items if item.get("verdict") == "approve"}
            time.sleep(chance.uniform(0, 0.15))
        self.is_sending = False

    def receive(self) -> None:
        """Only a whole result counts as received."""
        while True:
            is_last = not self.is_sending
            self.waiter = self.agent.start("await", self.plan, "--timeout-ms", 1000)
            with suppress(ValueError):
                result = json.loads(self.waiter.communicate()[0])
                self.received += result.get("items", [])
                if is_last and result.get("status") == "waiting":
                    return

    def kill(self) -> None:
        chance = random.Random(-self.seed)
        while self.is_sending:
            time.sleep(chance.uniform(0, 0.5))
            if chance.random() < 0.7 and self.waiter and self.waiter.poll() is None:
                self.waiter.kill()
                self.kills["waiters"] += 1
            elif chance.random() < 0.5:
                for daemon in self.agent.daemons():
                    with suppress(psutil.Error):
                        daemon.kill()
                        self.kills["daemons"] += 1

    def faults(self) -> dict[str, int]:
        def name(item: dict) -> str:
            return item["text"][item["text"].rindex("<") :]

        stored = Counter(map(name, self.agent.run("history", self.plan)["items"]))
        first_seen = list(dict.fromkeys(map(name, self.received)))
        approvals = {name(item) for item in self.received if item.get("verdict") == "approve"}
        return {
            "lost": len(set(self.accepted) - set(first_seen)),
            "stored twice": sum(count > 1 for count in stored.values()),
            "out of order": sum(sent != seen for sent, seen in zip(self.accepted, first_seen, strict=False)),
            "approvals nobody clicked": len(approvals - self.clicked),
        }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        soak = Soak(Path(folder).resolve(), arguments.seed)
        try:
            threads = [threading.Thread(target=work, daemon=True) for work in (soak.receive, soak.kill)]
            for thread in threads:
                thread.start()
            soak.send(arguments.batches)
            for thread in threads:
                thread.join()
            faults = soak.faults()
        finally:
            soak.agent.close()
    repeats = sum("redelivered" in item for item in soak.received)
    print(json.dumps({"items": len(soak.accepted), "killed": soak.kills, "redelivered": repeats, **faults}, indent=2))
    return int(any(faults.values()))


if __name__ == "__main__":
    sys.exit(main())
