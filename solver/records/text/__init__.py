"""The one grammar for typed move lists, pasted tables and PGN.

The text goes through `tokens`, `lines`, `games` and `movetext`, in that order.
"""
