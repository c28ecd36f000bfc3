"""Merging, erasure, pruning and moderation: all that spans everything a player owns."""
