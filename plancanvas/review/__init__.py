"""The model of a review and its rules. Nothing here does I/O."""
