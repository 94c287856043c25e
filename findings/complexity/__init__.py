"""Studies of Complexity."""
