"""Trains the games' learned models by self-play."""
