"""The daemon's HTTP and WebSocket side. Handlers only check and translate requests; `daemon/live/` acts on them."""
