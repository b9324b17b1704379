"""Makes control characters harmless in text that is printed for a person or handed to an agent's harness."""

import re

# What a terminal obeys, and what reorders the text around it.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def with_controls_named(text: str) -> str:
    """Replace each control character but the tab and the line feed by its number, such as ⟨U+001B⟩."""
    return _CONTROL.sub(lambda found: f"⟨U+{ord(found[0]):04X}⟩", text)
