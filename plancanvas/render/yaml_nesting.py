"""Works out what the indentation of each line of front matter means. The YAML need not be valid."""

import re

_ENTRY = re.compile(r"""( *)((?:- +|-$)*)((?:"[^"]*"|'[^']*'|[^\s"'#][^#]*?):(?: |$))?""")
_BLOCK_SCALAR_START = re.compile(r"[:-] +([|>])[-+\d]{0,2} *$")


def nestings(lines: list[str]) -> list[str | None]:
    """Return for each line a string that changes if its nesting does, or None if it only continues a wrapped value."""
    found: list[str | None] = []
    levels: list[float] = []
    scalar_style, scalar_indent = "", None
    for line in lines:
        entry = _ENTRY.match(line)
        assert entry
        indent = len(entry[1])
        if scalar_style and (indent > levels[-1] or not line.strip()):
            if scalar_indent is None and line.strip():
                scalar_indent = indent
            extra = indent - scalar_indent if scalar_indent is not None and line.strip() else 0
            is_wrapped = scalar_style == ">" and not extra and line.strip()
            found.append(None if is_wrapped else f"\n{scalar_style}{extra}")
            continue
        scalar_style, scalar_indent = "", None
        if not entry[2] and not entry[3]:
            found.append("\n#" if line.lstrip().startswith("#") else None)
            continue
        # A list belongs to the key above it even at that key's own indentation.
        level = indent + 0.5 if entry[2] else indent
        levels = [outer for outer in levels if outer < level]
        found.append(f"\n{len(levels)}")
        levels += [level, entry.end(2)] if entry[2] and entry[3] else [level]
        opener = _BLOCK_SCALAR_START.search(line)
        if opener:
            scalar_style = opener[1]
    return found
