"""What the daemon does for the person's page."""
