"""The reviews in use: it gathers what an event needs, and has it decided and stored."""
