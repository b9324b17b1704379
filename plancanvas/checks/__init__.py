"""What is derived from a plan and its repository.

`mentions.py` finds the names of code in a plan's text. `all_checks.py` runs the checks on them, and each check returns
`Finding`s. `footprint.py` picks from the same mentions the files that the plan will create, change or delete, and
`audit.py` compares those with the files that have changed since an approval.
"""
