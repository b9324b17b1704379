"""What a plan says that it will do to a file or symbol, read from the words around the name."""

import re
from bisect import bisect_right
from typing import Literal

from plancanvas.checks.passages import Passage

# `write` leaves open whether the file exists yet. `read` is only pointed to, and `keep` must stay as it is.
Intent = Literal["create", "change", "write", "delete", "read", "keep", ""]

_WORDS: dict[Intent, str] = {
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
    "|".join(rf"(?P<{name}>(?<![A-Za-z])(?:{words})(?![A-Za-z]))" for name, words in _WORDS.items()), re.I
)
# What may stand between a verb and the name that it acts on.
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
_OF_THE_PROGRAM = re.compile(r"\b(?:that|which|it) (?:writes|generates|creates) (?:an? |the )?$")
_LEFT_ALONE = re.compile(
    r"\b(?:not|never|don['’]t)(?: to)?(?: be)? (?:touch|modif|chang|edit)|out of scope"
    r"|non-goals?|不(?:修改|改动|涉及)|非目标",
    re.I,
)
_GOING = re.compile(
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
    """`masked` is the passage's text with NULs for all names, so that `add.py` is no verb."""
    sentence_start = max(
        (found.end() for found in _SENTENCE_END.finditer(masked, max(start - 300, 0), start)),
        default=max(start - 300, 0),
    )
    before, after = masked[sentence_start:start], masked[end : end + 60].partition("\n")[0]
    if (remark := _REMARK.match(after)) and (intent := _remarked(after[remark.end() :])):
        return intent
    if passage.is_listing:
        return ""
    if _STAYS.match(after):
        return "keep"
    if _NAMES_A_TOPIC.match(after) or _OF_THE_PROGRAM.search(before):
        return ""
    if intent := _governed(before) or _said_after(after):
        return "" if intent == "delete" and _ONLY_ITS_NAME.match(after) else intent
    if passage.cell_starts:
        return _of_row(passage, masked, start)
    starts_passage = _FILLER.fullmatch(masked[:start]) is not None
    return _of_list(passage) if starts_passage else ""


def may_go(passage: Passage, masked: str) -> bool:
    """Whether anything around it could mean that a file is gone afterwards."""
    return any(map(_GOING.search, (masked, passage.heading, *passage.lead_ins)))


def _intent_of(found: re.Match[str] | None) -> Intent:
    return next((name for name in _WORDS if found and found[name]), "")


def _remarked(words: str) -> Intent:
    """ "(new)" is said of the file, and "(add a flag)" of what is in it."""
    verb = _VERB.match(words)
    if verb is None:
        return ""
    rest = _FILE_WORD.sub("", words[verb.end() :]).strip()
    is_all = not rest[:1].isalnum() and rest[:1] != "\0"
    return _intent_of(verb) if is_all or verb["read"] or verb["keep"] else "change"


def _governed(before: str) -> Intent:
    """By the last verb before it in its sentence."""
    verb = next(reversed(list(_VERB.finditer(before))), None)
    if verb is None:
        return ""
    between = before[verb.end() :]
    is_object = _FILLER.fullmatch(between) is not None
    if _NEGATION.search(before[: verb.start()]):
        return "keep" if is_object and verb["change"] else "read"
    if _MOVING.match(verb[0]) and _DESTINATION.search(between):
        return "create"
    if is_object:
        return _intent_of(verb)
    is_placed = between.endswith(" at ") and not verb[0].lower().startswith("add")
    if verb["create"] and (is_placed or _NOUN.fullmatch(between)):
        return "create"
    is_order = not (verb["read"] or verb["keep"] or before[: verb.start()].strip("\0 |*[]0123456789.TPUS"))
    into = _INTO.search(between) if is_order else None
    # "Change the name to `a.json`" gives a value, and no place.
    if into is None or (verb["change"] and into[0].startswith("to")):
        return ""
    # One adds to what exists, and may write in what does not.
    return "write" if (verb["create"] or verb["write"]) and not into[0].startswith(("to", "from")) else "change"


def _said_after(after: str) -> Intent:
    """Japanese puts the verb last."""
    particle = re.match(r"\s*([をにへ])\s*", after)
    intent = _intent_of(particle and _VERB.match(after, particle.end()))
    return "change" if particle and intent == "create" and particle[1] != "を" else intent


def _of_row(passage: Passage, masked: str, start: int) -> Intent:
    """Only the first name of a row is its subject. Another cell may be just a verb."""
    cells = [cell.strip() for cell in masked.split(" | ")[1:]]
    own = bisect_right(passage.cell_starts, start) - 1
    if any("\0" in cell for cell in cells[:own]):
        return ""
    others = [cell for index, cell in enumerate(cells) if index != own]
    said = [(cell, intent) for cell in others if (intent := _remarked(cell))]
    for cell, intent in said:
        if len(cell) < _VERB_CELL_CHARS or cell.isupper():
            return intent
    if any(_intent_of(_VERB.match(column)) == "change" for column in passage.segment.unit.columns):
        return said[0][1] if said else "change"
    return _of_list(passage)


def _of_list(passage: Passage) -> Intent:
    """By a label above it, such as "Files to create"."""
    for label in (*passage.lead_ins, passage.heading):
        if len(label) <= _LABEL_CHARS and _LEFT_ALONE.search(label):
            return "keep"
        verbs = {_intent_of(verb) for verb in _VERB.finditer(label)} if len(label) <= _LABEL_CHARS else set()
        is_bare = not _VERB.sub("", label).strip(" :：")
        if len(verbs) > 1 and (is_bare or _FILE_WORD.search(label)):
            return "read" if verbs & {"read", "keep"} and "change" not in verbs else "write"
        if verbs and (is_bare or _FILE_WORD.search(label)):
            return verbs.pop()
        if _FILE_WORD.fullmatch(label.strip(" :：")):
            return "write"
    return ""
