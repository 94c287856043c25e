"""The report that says what kind of game each variant is. Its games are tournaments."""
