"""The rules of a review. Nothing here does I/O."""
