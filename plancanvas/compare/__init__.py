"""Aligning two revisions: what changed, and where a range of one went in the other."""
