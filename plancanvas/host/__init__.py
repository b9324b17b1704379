"""The operating system, processes, locks, git, the settings and the installation."""
