"""Measures the exact search of Catchup, and trains its guide."""
