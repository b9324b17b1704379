"""The daemon as a process: its start, sockets, log and exit."""
