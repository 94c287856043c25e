"""A game between people, or between a person and an engine."""
