"""Puzzles: the catalogue, and a player's results and rating."""
