"""Measurements and tuning runs. They are not installed."""
