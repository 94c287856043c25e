"""Complexity's engines."""
