"""The commands of the review loop.

An agent runs the hot commands at every step: warm `open`, `await`, `reply`, `status`, `pending`, `check` and the
hooks. They must start almost as fast as Python does, so their modules import what is seldom needed inside functions.
`tests/cli/test_fast_start.py` lists what they may load.
"""
