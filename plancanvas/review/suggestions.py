"""A suggestion is exact `old` and `new` text."""


def in_words(old: str, new: str) -> str:
    """For an agent that reads only an item's `text`."""
    return f'Replace "{old}" with "{new}".' if new else f'Delete "{old}".'
