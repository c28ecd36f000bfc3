"""What the solver can tell a player: hints, lessons, reviews and analyses."""
