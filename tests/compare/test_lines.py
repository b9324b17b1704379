"""The lines of a file's diff, with git as the oracle."""

import random
import subprocess

import pytest

from plancanvas.compare import lines
from plancanvas.compare.lines import diff_lines
from plancanvas.jobs.file_diff import MAX_DIFF_LINES, file_diff


def versions(seed):
    rng = random.Random(seed)

    def some(count):
        return [rng.choice(["", "}", f"line {rng.randrange(200)}"]) for _ in range(rng.randrange(count))]

    old = some(80)
    new = list(old)
    for _ in range(rng.randrange(5)):
        at = rng.randrange(len(new) + 1)
        new[at : at + rng.randrange(4)] = some(4)
    return old, new


def patched(old, new, rows):
    """Apply the diff to `old`, taking only the added lines from `new`."""
    removed = {before for before, now in rows if not now}
    result = [line for number, line in enumerate(old, 1) if number not in removed]
    for now in [now for before, now in rows if not before]:
        result.insert(now - 1, new[now - 1])
    return result


@pytest.mark.parametrize("max_pairs", [lines.MAX_PAIRS, 20])
def test_a_diff_turns_the_old_version_into_the_new_also_when_it_is_made_in_parts(monkeypatch, max_pairs):
    monkeypatch.setattr(lines, "MAX_PAIRS", max_pairs)
    for seed in range(300):
        old, new = versions(seed)
        rows = diff_lines(old, new)
        assert patched(old, new, rows) == new, seed
        assert all(old[before - 1] == new[now - 1] for before, now in rows if before and now), seed


def test_a_diff_adds_and_removes_as_many_lines_as_gits(tmp_path):
    for seed in range(30):
        old, new = versions(seed)
        for name, version in (("old", old), ("new", new)):
            (tmp_path / name).write_text("".join(f"{line}\n" for line in version))
        command = ["git", "diff", "--no-index", "--minimal", "--numstat", "old", "new"]
        counts = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).stdout.split()[:2] or [0, 0]
        rows = diff_lines(old, new)
        assert [sum(not row[side] for row in rows) for side in (0, 1)] == list(map(int, counts)), seed


def test_a_long_file_that_changed_at_both_ends_shows_only_those():
    old = [f"line {number}" for number in range(60_000)]
    rows = diff_lines(old, ["first", *old[:-1]])
    assert rows[:4] == [(0, 1), (1, 2), (2, 3), (3, 4)]
    assert rows[4:] == [(59_997, 59_998), (59_998, 59_999), (59_999, 60_000), (60_000, 0)]


def test_a_long_diff_is_cut_and_says_by_how_much():
    diff = file_diff("a.txt", "", "line\n" * (MAX_DIFF_LINES + 7))
    assert (len(diff.lines), len(diff.numbers), diff.left_out) == (MAX_DIFF_LINES, MAX_DIFF_LINES, 7)
