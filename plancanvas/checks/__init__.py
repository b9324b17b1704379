"""What is derived from a plan and its repository.

`mentions.py` finds the names of code in a plan's text. `all_checks.py` runs the checks on them, and each check returns
`Finding`s. `audit.py` compares the same mentions with the files that have changed since an approval.
"""
