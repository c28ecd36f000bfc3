"""How players have done: statistics, leaderboards, and standings over daily deals."""
