"""How each harness is started, and how a model works its tools."""
