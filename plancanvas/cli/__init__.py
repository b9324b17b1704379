"""Reads the command line, runs the command and prints its result."""
