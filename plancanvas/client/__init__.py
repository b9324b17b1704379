"""Reaches the daemon over its socket, and starts one if none runs."""
