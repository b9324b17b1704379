"""The control socket. It parses and translates; the service acts."""
