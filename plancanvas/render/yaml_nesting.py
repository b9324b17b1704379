"""What the indentation of each line of front matter means. The YAML need not be valid."""

import re

_ENTRY = re.compile(r"""( *)((?:- +|-$)*)((?:"[^"]*"|'[^']*'|[^\s"'#][^#]*?):(?: |$))?""")
_OPENS_TEXT = re.compile(r"[:-] +([|>])[-+\d]{0,2} *$")


def nestings(lines: list[str]) -> list[str | None]:
    """For each line a value that differs if its nesting does. None for one that only continues a wrapped value."""
    found: list[str | None] = []
    levels: list[float] = []
    text_style, text_indent = "", None
    for line in lines:
        entry = _ENTRY.match(line)
        assert entry
        indent = len(entry[1])
        if text_style and (indent > levels[-1] or not line.strip()):
            if text_indent is None and line.strip():
                text_indent = indent
            extra = indent - text_indent if text_indent is not None and line.strip() else 0
            is_wrapped = text_style == ">" and not extra and line.strip()
            found.append(None if is_wrapped else f"\n{text_style}{extra}")
            continue
        text_style, text_indent = "", None
        if not entry[2] and not entry[3]:
            found.append("\n#" if line.lstrip().startswith("#") else None)
            continue
        # A list belongs to the key above it even at that key's own indentation.
        level = indent + 0.5 if entry[2] else indent
        levels = [outer for outer in levels if outer < level]
        found.append(f"\n{len(levels)}")
        levels += [level, entry.end(2)] if entry[2] and entry[3] else [level]
        if opener := _OPENS_TEXT.search(line):
            text_style = opener[1]
    return found
