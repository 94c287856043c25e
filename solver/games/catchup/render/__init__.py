"""Catchup for people: text, SVG, and reasons for a verdict."""
