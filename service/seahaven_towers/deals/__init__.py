"""Choosing a start, and the par of a deal."""
