"""Compares two revisions of a plan: what changed, and where a range of the old one is in the new one.

`segments.py` cuts each revision into segments, such as paragraphs, list items and table rows. `align.py` pairs the old
segments with the new. From those pairs, `carry.py` moves a comment's range, and `changes.py` lists the changes that the
page marks. `meaning.py` decides what counts as a change.
"""
