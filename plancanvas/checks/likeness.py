"""Tells whether a name that does not exist is a slip for one that does, as `order.py` is for `orders.py`."""

import re
from collections.abc import Iterable

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_A-Za-z]+")
# A test is named after its subject on purpose.
_TEST_WORDS = {"test", "tests", "spec"}
# In a shorter name, one other letter makes another word.
_MIN_MISSPELT_CHARS = 5


def slips_for(name: str, others: Iterable[str]) -> list[str]:
    """Return the other names that differ from `name` only in style, by one letter, or by one word more or fewer."""
    # Imported here to keep the library out of the daemon until a name is missing.
    from rapidfuzz.distance import OSA

    words = _words_of(name)
    letters = "".join(words)
    found = []
    for other in others:
        other_words = _words_of(other)
        other_letters = "".join(other_words)
        is_misspelt = (
            len(letters) >= _MIN_MISSPELT_CHARS
            and OSA.distance(letters, other_letters, score_cutoff=1) <= 1
            # Names with different numbers belong to a series, as migrations do.
            and re.findall(r"\d+", name) == re.findall(r"\d+", other)
        )
        if other != name and (is_misspelt or _has_one_more(words, other_words) or _has_one_more(other_words, words)):
            found.append(other)
    return found


def is_one_word(name: str) -> bool:
    return len(_words_of(name)) == 1


def _has_one_more(longer: list[str], shorter: list[str]) -> bool:
    return len(longer) == len(shorter) + 1 > 1 and any(
        word not in _TEST_WORDS and longer[:at] + longer[at + 1 :] == shorter for at, word in enumerate(longer)
    )


def _words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]
