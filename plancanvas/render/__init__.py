"""Turns a plan's source into blocks of HTML that know where in the source they came from.

Start at `plan.py`, which has the entry points, and `document.py`, which describes the result.
"""
