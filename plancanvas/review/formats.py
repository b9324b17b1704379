"""The formats of a plan's files, by the ending of their names."""

import os

FORMATS = {".md": "markdown", ".markdown": "markdown", ".mdc": "markdown", ".mdx": "mdx"}
FORMATS |= {".html": "html", ".htm": "html", ".txt": "text"}


def ending_of(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def format_of(path: str) -> str:
    """Return the file's format, or '' if its ending is none of FORMATS."""
    return FORMATS.get(ending_of(path), "")
