"""The model APIs that the harnesses speak, as far as a scripted model needs them."""
