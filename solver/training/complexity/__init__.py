"""Complexity's value, learned by Nash value iteration on self-play."""
