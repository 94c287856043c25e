"""Fits the numbers behind the levels, and writes them to a game's `levels.json`."""
