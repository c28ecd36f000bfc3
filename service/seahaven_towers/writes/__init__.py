"""Every write's three steps: load, decide and commit."""
