"""What the solver can tell a player: hints, reviews and analyses."""
