"""Guesses what a plan says that it will do to a file or symbol, from the words around the name.

The patterns cover English, Chinese and Japanese. Where none applies, the intent is '' and claims nothing. Most
functions take `masked`, the passage's text with NULs in place of all names, so that `add.py` is not read as a verb.
"""

import re
from bisect import bisect_right
from typing import Literal

from plancanvas.checks.passages import Passage

# With `write` the file need not exist yet. With `read` it is only referred to, and with `keep` it must not change.
Intent = Literal["create", "change", "write", "delete", "read", "keep", ""]

_VERBS: dict[Intent, str] = {
    "keep": r"unchanged|untouched|no changes?|不变|変更なし",
    "read": r"read(?:-only)?|see|refer(?:ences?)?|follow|mirror|patterns?|keep|reuse|existing|参考|参照",
    "write": r"implement|document(?= (?:it|this|the|them)\b)|put|实现|実装",
    "create": r"creat(?:es?|ed|ing)|new|add(?:s|ed|ing)?|writes?|introduces?|scaffold|generates?|extract"
    r"|新建|新增|创建|添加|新規|作成|追加|新設",
    "delete": r"delet(?:es?|ed|ing)|remov(?:es?|ed|ing)|drop|删除|移除|削除",
    "change": r"modif(?:y|ies|ied|ications?)|updat(?:es?|ed|ing)|edit(?:s|ed)?|chang(?:es?|ed)|extend|refactor"
    r"|rewrite|patch|touch(?:ed)?|fix|adjust|renam(?:e|ed)|moved?|split|修改|更新|重命名|拆分|移动|変更|修正",
}
_VERB = re.compile(
    "|".join(rf"(?P<{name}>(?<![A-Za-z])(?:{words})(?![A-Za-z]))" for name, words in _VERBS.items()), re.I
)
# These words may stand between a verb and the name that it acts on.
_FILLER = re.compile(
    r"(?:[\s:：*\"'(（|,、\]\0]|(?:the|an?|and|both|its|own|new|tests?|files?|modules?|scripts?|director(?:y|ies)|folder"
    r"|helpers?|functions?|methods?|class|shared|at|called|named|文件|了)\b)*",
    re.I,
)
_NEGATION = re.compile(r"(?:\bnot?|n't|\bnever|\bno longer|\bwithout|不要?|无需)\s*(?:need to\s+)?$", re.I)
_INTO = re.compile(r"\b(?:to|in|into|from|inside|at|under)\s+(?:the\s+|an?\s+)?(?:new\s+)?$|[在到]\s*$", re.I)
_MOVING = re.compile(r"renam|move|split|extract|重命名|拆分|移动", re.I)
_DESTINATION = re.compile(r"(?:\b(?:to|into|as)\b|→|->|[为到成])(?:[\s,、和\0]|\b(?:the|an?|and|new|file|module)\b)*$")
# As in "Add a migration `a.py`".
_NOUN = re.compile(r" an? (?:(?!(?:to|in|into|from|for|of|on|with|that|like)\b)[\w-]+ ){1,3}")
_STAYS = re.compile(r"\s*(?:(?:stays?|remains?|is|are)(?: left)? (?:unchanged|untouched|as is)\b|保持不变)")
# As in "Remove `a.py` from the list".
_ONLY_ITS_NAME = re.compile(r"['’]s\b| (?:from|imports?|usages?|references?|entry)\b")
# As in "Update `a.json` handling".
_NAMES_A_TOPIC = re.compile(r" (?:handling|parsing|generation|support)\b")
# As in "so that it writes `a.csv`", which the program will do.
_DONE_BY_THE_PROGRAM = re.compile(r"\b(?:that|which|it) (?:writes|generates|creates) (?:an? |the )?$")
_LEFT_ALONE = re.compile(
    r"\b(?:not|never|don['’]t)(?: to)?(?: be)? (?:touch|modif|chang|edit)|out of scope"
    r"|non-goals?|不(?:修改|改动|涉及)|非目标",
    re.I,
)
_REMOVAL = re.compile(
    r"renam|mov(?:e|ing)|split|delet|drop|replac|merg|fold|inlin|consolidat|migrat|convert|refactor|rewrit|retir|deprecat"
    r"|obsolete|clean|→|->|删|移|重命名|拆分|合并|替换|废弃|重构|削除|統合|廃止",
    re.I,
)
_SENTENCE_END = re.compile(r"[.;!?。；](?:\s|$)|[。；]|\n")
# As in `a.py (new)`, `a.py # NEW` and `a.py — delete`.
_REMARK = re.compile(r"[\s*:]*(?:[(\[（#←—–-]|//|<-+)+\s*")
_FILE_WORD = re.compile(r"\bfiles?\b|\bmodules?\b|文件|ファイル", re.I)
_LABEL_CHARS = 50
_VERB_CELL_CHARS = 12


def intent_at(passage: Passage, masked: str, start: int, end: int) -> Intent:
    """Return the intent for the name at `start:end` of the passage."""
    earliest = max(start - 300, 0)
    sentence_start = max((found.end() for found in _SENTENCE_END.finditer(masked, earliest, start)), default=earliest)
    before, after = masked[sentence_start:start], masked[end : end + 60].partition("\n")[0]
    remark = _REMARK.match(after)
    intent = _intent_of_remark(after[remark.end() :]) if remark else ""
    if intent:
        return intent
    if passage.is_listing:
        return ""
    if _STAYS.match(after):
        return "keep"
    if _NAMES_A_TOPIC.match(after) or _DONE_BY_THE_PROGRAM.search(before):
        return ""
    intent = _intent_of_verb_before(before) or _intent_of_verb_after(after)
    if intent:
        return "" if intent == "delete" and _ONLY_ITS_NAME.match(after) else intent
    if passage.cell_starts:
        return _intent_of_row(passage, masked, start)
    starts_passage = _FILLER.fullmatch(masked[:start]) is not None
    return _intent_of_label(passage) if starts_passage else ""


def suggests_removal(passage: Passage, masked: str) -> bool:
    """Return whether any word in or above the passage could mean that a file is gone afterwards."""
    return any(map(_REMOVAL.search, (masked, passage.heading, *passage.lead_ins)))


def _intent_of_verb(found: re.Match[str] | None) -> Intent:
    return next((name for name in _VERBS if found and found[name]), "")


def _intent_of_remark(words: str) -> Intent:
    """Return the intent of a remark on a file. "(new)" speaks of the file, but "(add a flag)" of its content."""
    verb = _VERB.match(words)
    if verb is None:
        return ""
    rest = _FILE_WORD.sub("", words[verb.end() :]).strip()
    is_about_file = not rest[:1].isalnum() and rest[:1] != "\0"
    return _intent_of_verb(verb) if is_about_file or verb["read"] or verb["keep"] else "change"


def _intent_of_verb_before(before: str) -> Intent:
    """Return the intent of the last verb before the name in its sentence."""
    verbs = list(_VERB.finditer(before))
    if not verbs:
        return ""
    verb = verbs[-1]
    between = before[verb.end() :]
    is_object = _FILLER.fullmatch(between) is not None
    if _NEGATION.search(before[: verb.start()]):
        return "keep" if is_object and verb["change"] else "read"
    if _MOVING.match(verb[0]) and _DESTINATION.search(between):
        return "create"
    if is_object:
        return _intent_of_verb(verb)
    is_placed = between.endswith(" at ") and not verb[0].lower().startswith("add")
    if verb["create"] and (is_placed or _NOUN.fullmatch(between)):
        return "create"
    # An instruction starts with its verb, after at most a number or a task's tags, such as `T012 [P] [US1]`.
    is_instruction = not (verb["read"] or verb["keep"] or before[: verb.start()].strip("\0 |*[]0123456789.TPUS"))
    into = _INTO.search(between) if is_instruction else None
    # "Change the name to `a.json`" gives a value, not a file to change.
    if into is None or (verb["change"] and into[0].startswith("to")):
        return ""
    # "Add x to a.py" needs a file that exists, while "Write x in a.py" may create it.
    return "write" if (verb["create"] or verb["write"]) and not into[0].startswith(("to", "from")) else "change"


def _intent_of_verb_after(after: str) -> Intent:
    """Return the intent of a verb that follows the name and a particle, as it does in Japanese."""
    particle = re.match(r"\s*([をにへ])\s*", after)
    if particle is None:
        return ""
    intent = _intent_of_verb(_VERB.match(after, particle.end()))
    return "change" if intent == "create" and particle[1] != "を" else intent


def _intent_of_row(passage: Passage, masked: str, start: int) -> Intent:
    """Return the intent that the other cells or the headings of a table give to the first name of a row."""
    cells = [cell.strip() for cell in masked.split(" | ")[1:]]
    own_cell = bisect_right(passage.cell_starts, start) - 1
    if any("\0" in cell for cell in cells[:own_cell]):
        return ""
    others = [cell for index, cell in enumerate(cells) if index != own_cell]
    remarks = [(cell, _intent_of_remark(cell)) for cell in others]
    said = [(cell, intent) for cell, intent in remarks if intent]
    for cell, intent in said:
        if len(cell) < _VERB_CELL_CHARS or cell.isupper():
            return intent
    if any(_intent_of_verb(_VERB.match(column)) == "change" for column in passage.segment.unit.columns):
        return said[0][1] if said else "change"
    return _intent_of_label(passage)


def _intent_of_label(passage: Passage) -> Intent:
    """Return the intent of a label above the passage, such as "Files to create"."""
    for label in (*passage.lead_ins, passage.heading):
        if len(label) <= _LABEL_CHARS and _LEFT_ALONE.search(label):
            return "keep"
        verbs = {_intent_of_verb(verb) for verb in _VERB.finditer(label)} if len(label) <= _LABEL_CHARS else set()
        is_bare = not _VERB.sub("", label).strip(" :：")
        if len(verbs) > 1 and (is_bare or _FILE_WORD.search(label)):
            return "read" if verbs & {"read", "keep"} and "change" not in verbs else "write"
        if verbs and (is_bare or _FILE_WORD.search(label)):
            return verbs.pop()
        if _FILE_WORD.fullmatch(label.strip(" :：")):
            return "write"
    return ""
