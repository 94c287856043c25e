"""Measurements of the game review."""
