"""Proofs of Catchup that are too large for one search: making them, storing them, checking them."""
