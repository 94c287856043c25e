"""Ratings, the SPRT and intervals."""
