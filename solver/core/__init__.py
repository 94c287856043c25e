"""What a game and an engine are: positions, limits, analyses, options and specs."""
