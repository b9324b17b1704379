"""The words with which plans say what happens to a file, in English, Chinese and Japanese."""

import re
from typing import Literal

# With `write` the file is created or changed, whichever applies. With `replace` it is changed or deleted. With `keep`
# it must stay as it is. With `supply` it is created if it is absent, and else only mentioned. '' is a mere mention.
Intent = Literal["create", "change", "write", "supply", "replace", "delete", "keep", ""]

# Each entry has the imperatives, and then the forms that only labels use, as in "Modified files" and "(new)".
_WORDS: dict[Intent, tuple[str, str]] = {
    "create": (
        "create|add|introduce|scaffold|copy|复制|新建|新增|创建|添加|增加|作成|追加|新設",
        "created|added|new|新規|新",
    ),
    "write": (
        "write|implement|define|document|put|extract|append|insert|register|export|expose|wire|实现|编写|补充|定义|実装",
        "tests?|changes|affected|impacted|touched|涉及|影响|变更|改动|対象",
    ),
    "change": (
        "modify|update|edit|change|extend|refactor|rewrite|patch|touch|fix|adjust|enhance|expand|bump|simplify"
        "|修改|更新|调整|重构|扩展|重写|改造|修复|変更|修正",
        "modified|modifications?|mod|updated|updates|edited|edits|changed|extended|rewritten",
    ),
    "replace": ("replace|split|convert|migrate|rename|move|替换|拆分|重命名|移动|迁移", "replaced|renamed|moved"),
    "delete": ("delete|remove|drop|删除|移除|削除", "deleted|removed|deletions?"),
}


def _one_of(with_labels: bool) -> re.Pattern[str]:
    groups = (f"(?P<{intent}>{'|'.join(words) if with_labels else words[0]})" for intent, words in _WORDS.items())
    # A Chinese or Japanese word needs no space around it.
    return re.compile(rf"(?:(?<![a-z])|(?![a-z]))(?:{'|'.join(groups)})(?:(?<![a-z])|(?![a-z]))", re.I)


IMPERATIVE = _one_of(with_labels=False)
ACTION = _one_of(with_labels=True)
FILE_WORD = re.compile(r"\bfile(?:s|\(s\))?(?![a-z])|文件|ファイル", re.I)
LEFT_ALONE = re.compile(
    r"(?:\b(?:not?|never)|n['’]t)(?: (?:to|be|need|code|file))* (?:touch|modif|chang|edit|delet|remov)"
    r"|\bun(?:changed|touched|modified)|\bas[ -]is\b|\balone\b|\bread[ -]only"
    r"|不(?:要|得|需要?)?(?:修改|改|涉及|删除|变)|无需|変更なし",
    re.I,
)


def intent_of(verb: re.Match[str] | None) -> Intent:
    """Return the intent of a match of `IMPERATIVE` or `ACTION`."""
    return next((intent for intent in _WORDS if verb and verb[intent]), "")
