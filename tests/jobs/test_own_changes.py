"""The diff that Send as my edits gives the agent, judged by the programs that apply diffs."""

import re
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from plancanvas.jobs.own_changes import describe_changes
from plancanvas.review.folder_text import join_documents

PARAGRAPH = "A long paragraph. " * 60
LINES = [
    "",
    "# Plan",
    "- item",
    "-- a",
    "++ b",
    "```",
    "@@ -1 +1 @@",
    "\\ x",
    "计划\u2028\f",
    "\ufeffa",
    "a\rb",
    PARAGRAPH,
]
ORACLES = {"git": ["git", "apply", "-p0"], "patch": ["patch", "-p0", "--binary", "--fuzz=0", "--batch"]}

texts = st.builds(
    lambda lines, end, last: (end.join(lines) + last or "x").encode(),
    st.lists(st.sampled_from(LINES), max_size=6),
    st.sampled_from(["\n", "\n", "\r\n"]),
    st.sampled_from(["", "\n", "\r\n"]),
)
folders = st.dictionaries(st.sampled_from(["plan.md", "sub/my 计划.md", 'a"b.md']), texts, min_size=1)


def patched(files, message, command):
    diff = re.fullmatch(r"(`{3,})diff\n(.*)\1", message, re.DOTALL)[2]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for path, content in files.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_bytes(content)
        subprocess.run(command, cwd=folder, input=diff.encode(), check=True, capture_output=True)
        return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize("command", ORACLES.values(), ids=ORACLES)
@settings(max_examples=100)
@given(before=folders, after=folders)
@example(before={"plan.md": PARAGRAPH.encode()}, after={"plan.md": f"{PARAGRAPH}One more sentence.".encode()})
def test_the_diff_turns_what_the_agent_knew_into_what_is_on_disk(command, before, after):
    message = describe_changes(join_documents(before), join_documents(after), "spec")
    if before == after:
        assert message == "The plan is as it was."
    else:
        assert patched(before, message, command) == after


def test_a_diff_that_is_too_long_gives_way_to_the_numbers_of_the_lines():
    before = [f"{number} {PARAGRAPH}\n" for number in range(1, 61)]
    after = [before[0], "New\n", *before[2:9], *(line.upper() for line in before[9:40]), *before[40:50], *before[51:]]
    message = describe_changes("".join(before).encode(), "".join(after).encode(), "plan.md")
    assert message.startswith("The diff is too long")
    assert message.endswith("\n- plan.md: lines 2, 10-40, 51")


def test_an_empty_file_is_named():
    before, after = join_documents({"a.md": b"A", "b.md": b""}), join_documents({"a.md": b"A", "c.md": b""})
    assert (
        describe_changes(before, after, "spec") == "The empty file b.md was removed.\n\nThe empty file c.md was added."
    )
