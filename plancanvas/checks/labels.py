"""Reads the labels under which authors list files: a heading, a line above a list, a cell or a tag such as `[NEW]`."""

import re

from plancanvas.checks.verbs import ACTION, FILE_WORD, LEFT_ALONE, Intent, intent_of

MAX_LABEL_CHARS = 70
# These words may stand in a label beside its verbs without changing what it says.
_GLUE = re.compile(
    r"\b(?:to|be|and|or|the|that|will|of|summary|list|source|code|all|key|critical|main|primary|existing|expected"
    r"|planned|proposed|required|detailed|needed|paths?|action|type|modules?|components?|by)\b"
    r"|需要?|要|的|或|和|与|清单|列表|代码|主要|一覧|する|[\W\d_]",
    re.I,
)
_ASIDE = re.compile(r"(?<=\S)\s*[(（].*?[)）]")
_FOR_READING = re.compile(
    r"\b(?:context|references?|read(?:ing)?|see|related|patterns?|examples?|reuse[d]?|depend\w+|background)\b|参考|参照|背景",
    re.I,
)
# What stands under such a label is not part of the work, whatever its verbs.
_NOT_THE_WORK = re.compile(
    r"[\W\d]*(?:(?:what(?:['’]s| is| we['’]re| we are) |explicitly )?"
    r"(?:out[ -]of[ -]scope|not (?:in scope|doing|included))\b.*|non-?goals?\b.*|(?:must not|do not|don['’]t)(?: do)?"
    r"|(?:rejected )?alternatives(?: considered)?|future (?:work|\w+s)|follow-ups?|deferred(?: to .*)?"
    r"|(?:open|unresolved|outstanding) questions|待定(?:问题|事项)|待确认(?:问题|事项)?"
    r"|rollback(?: plan| strategy)?|非目标|不在范围内?|备选方案|回滚(?:方案)?)\W*",
    re.I,
)
# A label may set its section aside in passing, as in "Phase 2 (not in this PR)" and "Option B — rejected".
_SET_ASIDE = re.compile(
    r"[(（\[—–] ?(?:not (?:in|part of|for|now|this|included|planned|chosen)|out of scope|later\W*$|future|deferred"
    r"|rejected|dropped|follow-up|separate (?:PR|plan)|不在|暂不|后续)",
    re.I,
)
# The steps of a check by hand edit files only to see what happens.
_TRIAL = re.compile(r"\bmanual(?: [\w-]+)? (?:verification|testing|test|QA)\W*$|手动(?:测试|验证)\W*$", re.I)
# A label that is struck out starts with this.
STRUCK = "~~"


def intent_of_label(label: str) -> Intent:
    """Return what a label such as "Files to create", "Modify:" or "Files" says of the files under it."""
    label = label.replace("_", " ")
    if len(label) > MAX_LABEL_CHARS:
        return ""
    if LEFT_ALONE.search(label):
        return "keep"
    label = _ASIDE.sub("", label)
    if _GLUE.sub("", FILE_WORD.sub("", ACTION.sub("", label))):
        return ""
    verbs = list(ACTION.finditer(label))
    # In "New tests" and "Test files to modify", the tests are a kind of file and not an action.
    intents = {intent_of(verb) for verb in verbs if len(verbs) == 1 or not verb[0].lower().startswith("test")}
    if len(intents) == 1:
        return intents.pop()
    is_only_files = FILE_WORD.fullmatch(label.strip(" :：.0123456789")) is not None
    return "write" if intents or is_only_files else ""


def is_for_reading(label: str) -> bool:
    return len(label) <= MAX_LABEL_CHARS and _FOR_READING.search(label) is not None


def is_a_trial(label: str) -> bool:
    return len(label) <= MAX_LABEL_CHARS and _TRIAL.search(label) is not None


def is_outside_the_work(label: str) -> bool:
    if label.startswith(STRUCK):
        return True
    return len(label) <= MAX_LABEL_CHARS and bool(_NOT_THE_WORK.fullmatch(label) or _SET_ASIDE.search(label))
