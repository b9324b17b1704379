"""Turns what the person types on the page into edits of the source, and carries those to later revisions."""
