"""Reviews of games: readers for their records, verdicts on their moves, and reports."""
