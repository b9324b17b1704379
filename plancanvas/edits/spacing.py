"""Says whether a space still belongs where words have been deleted."""

import re
from itertools import pairwise

from plancanvas.edits.edit import Edit, in_order
from plancanvas.review.source import Source

# Punctuation with a letter after it starts a word of its own, as in `.env`.
_TAKES_NO_SPACE_BEFORE = re.compile(r"""[.,;:!?…"']+(?![A-Za-z0-9/])|[)\]}”’»。，、；：！？）】」』》]""")
_TAKES_NO_SPACE_AFTER = re.compile(r"""(?:[(\[{“‘«。，、；：！？（【「『《]|(?<!\S)["'])\Z""")
# This matches Chinese characters and kana. Korean is left out, since it has spaces between words.
_UNSPACED_LETTER = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]")
# The margin is the indentation and markers before a line's words. Its spaces are not spaces between words.
_MARGIN = re.compile(r"[\s>#*+-]*(?:\d+[.)] +)?(?:\[.\] +)?")
# This many characters on each side of a deletion are enough to tell whether a space belongs there.
CONTEXT_CHARS = 8


def leaves_no_space(before: str, deleted: str, after: str) -> bool:
    """Return whether the text on both sides of a deletion closes up, as "Keep it " does with "."."""
    neighbours = before.rstrip()[-1:], after.lstrip()[:1]
    if all(map(_UNSPACED_LETTER.match, neighbours)) and deleted.strip() and not _UNSPACED_LETTER.search(deleted):
        # The spaces only set off a foreign word or a number, as in "使用 Redis 缓存".
        return True
    if before[-1:].isspace():
        return bool(_TAKES_NO_SPACE_BEFORE.match(after))
    return after[:1].isspace() and bool(_TAKES_NO_SPACE_AFTER.search(before))


def without_stray_spaces(source: Source, edit: Edit) -> Edit:
    """Widen a deletion by the spaces on its line that it would leave stray."""
    if edit.new:
        return edit
    first, first_column, last, last_column = source.span(edit.start, edit.end)
    before, after = source.lines[first - 1][:first_column], source.lines[last - 1][last_column:]
    left, right = len(before) - len(before.rstrip(" ")), len(after) - len(after.lstrip(" "))
    if _MARGIN.fullmatch(before):
        return Edit(edit.start, edit.end + right, "")
    if leaves_no_space(before, source.text[edit.start : edit.end], after) or not after.strip():
        return Edit(edit.start - left, edit.end + right, "")
    return Edit(edit.start, edit.end + right, "") if left else edit


def share_only_a_space(text: str, one: Edit, other: Edit) -> bool:
    """Return whether the two edits delete neighbouring words, and each takes the space between them."""
    return not one.new and not other.new and text[max(one.start, other.start) : min(one.end, other.end)] == " "


def with_deletions_joined(source: Source, edits: list[Edit]) -> list[Edit]:
    """Join each run of neighbouring deletions into one. If two shared a space, the run takes another space too."""
    runs: list[list[Edit]] = []
    for edit in in_order(edits):
        if runs and not edit.new and not runs[-1][-1].new and edit.start <= runs[-1][-1].end:
            runs[-1].append(edit)
        else:
            runs.append([edit])
    joined = []
    for run in runs:
        whole = Edit(run[0].start, run[-1].end, run[0].new)
        if any(one.overlaps(other) for one, other in pairwise(run)):
            wider = without_stray_spaces(source, whole)
            is_free = not any(wider.overlaps(other) for other in edits if other not in run)
            whole = wider if is_free else whole
        joined.append(whole)
    return joined
