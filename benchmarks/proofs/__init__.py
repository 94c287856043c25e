"""Measures the exact search of Catchup."""
