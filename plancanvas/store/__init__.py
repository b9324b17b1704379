"""The SQLite store. This package uses only the standard library, since the CLI reads the store without a daemon."""
