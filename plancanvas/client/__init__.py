"""Reaches the daemon over its socket, and starts one where need be."""
