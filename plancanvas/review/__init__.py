"""The model of a review and its rules. No I/O."""
