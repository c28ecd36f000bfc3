"""How players have done: statistics and leaderboards."""
