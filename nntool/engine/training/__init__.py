"""The training loop and the algorithms that feed it."""
