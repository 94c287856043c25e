"""Trains Catchup's model by self-play, and its guide by proofs."""
