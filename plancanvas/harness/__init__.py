"""What connects an agent harness: the skill, hooks, setup, the MCP server and doctor."""
