"""Races: several players on one secret deal, each with a clock that runs on the server."""
