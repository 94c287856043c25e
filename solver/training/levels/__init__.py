"""Fits the level models that reviews use, and writes them to each game's `levels.json`."""
