"""What can be done with games. Nothing here knows HTTP or SQL."""
