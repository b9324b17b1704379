"""SQLite. It uses the standard library alone, since the CLI reads it when no daemon runs."""
