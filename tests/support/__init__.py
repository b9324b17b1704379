"""What the tests share: the agent's commands, the reviewer's requests, and the page."""

import os
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "contrib/examples/billing-queue.plan.md"
CORPUS = ROOT.parent / "shared/corpus"
# The tests that would take minutes on all real plans try a few, unless this is set.
USES_FULL_CORPUS = bool(os.environ.get("FULL_CORPUS"))
PATIENCE_SECONDS = 30

NO_CORPUS = "The corpus of real plans is missing"
# Each test with this mark has a counterpart on generated plans, which always runs.
needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason=NO_CORPUS)


def until(condition, seconds=PATIENCE_SECONDS):
    """The condition's first true value."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "the condition never came true"
        time.sleep(0.01)
    return value
