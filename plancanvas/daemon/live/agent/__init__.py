"""What the daemon does for the agent's commands."""
