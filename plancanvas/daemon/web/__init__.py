"""HTTP and WebSocket. Handlers check and translate; the service decides."""
