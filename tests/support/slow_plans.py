"""Text within the limits that takes a library far longer than its size would suggest."""

# One regular expression of Pygments backtracks for half a minute, and holds the interpreter's lock.
SLOW_FENCE = "```c\nint\n" + f"{' ' * 499}\n" * 20 + "x\n```\n"
BRACKETS = "[" * 90_000
