"""Tells whether a line of shell runs exactly one command."""

from __future__ import annotations

import re
import shlex

# Only a here-document with a quoted delimiter is plain text.
_HERE_DOCUMENT = r"""(?s)([^\n]*?)<<\s*(['"])(\w+)\2[ \t]*\n(.*)"""
# These pieces run nothing: plain characters, a quoted text, an escaped character, and a variable.
_INERT = r"""(?s)(?:[^\n;&|<>()`$'"\\#]|'[^']*'|"(?:[^"`$\\]|\\.|\$\w)*"|\\.|\$\w)*"""


def lone_command(line: str) -> list[str]:
    """Return the words of the one command that the line runs, or [] if it may run or write anything else."""
    line = line.strip()
    here = re.fullmatch(_HERE_DOCUMENT, line)
    if here:
        line, _, delimiter, body = here.groups()
        lines = body.split("\n")
        if lines[-1] != delimiter or delimiter in lines[:-1]:
            return []
    line = line.rstrip().removesuffix(" 2>&1")
    return shlex.split(line) if re.fullmatch(_INERT, line) else []
