"""The windows that the Manager opens."""
