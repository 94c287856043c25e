"""Trains Catchup's learned evaluator by self-play. Only this package uses PyTorch and NumPy."""
