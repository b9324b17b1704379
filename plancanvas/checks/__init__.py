"""The repository around a plan: the code that it names, and what has been touched since its approval."""
