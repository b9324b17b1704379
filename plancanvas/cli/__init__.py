"""The commands. The agent pays for their start-up on every step, so they import little, and late."""
