"""A plan on disk: its file or folder, its assets, and where it has moved."""
