"""Spells out a suggestion. This module is apart from `messages.py`, which is too slow for `await` to import."""


def in_words(old: str, new: str) -> str:
    """Return the suggestion as a sentence, for an agent that reads only an item's `text`."""
    return f'Replace "{old}" with "{new}".' if new else f'Delete "{old}".'
