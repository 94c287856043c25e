"""Reviews of games: verdicts by best play, practical chances at a level, and lessons."""
