"""Engines and analysis for the board games Catchup and Complexity."""

__version__ = "0.1.0"
__all__ = ["__version__"]
