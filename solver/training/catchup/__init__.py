"""Trains Catchup's model by self-play. Only this package uses PyTorch."""
