"""A set of cells is an int with a bit for each cell, in reading order."""

class Checker:
    def __init__(self, rules: str, neighbours: list[int]) -> None: ...
    def solve(self, mine: int, theirs: int, stones: int, nodes: int) -> int:
        """1 if the mover wins, -1 if the mover loses, and 0 if so many nodes do not suffice."""
