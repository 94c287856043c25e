"""Seeds for the parts of a job, so that no result depends on the order in which they run."""

from __future__ import annotations

from hashlib import blake2b


def derive_seed(*parts: object) -> int:
    """A seed below 2^48 that is unrelated to that of any other `parts`."""
    digest = blake2b(" ".join(map(str, parts)).encode(), digest_size=6).digest()
    return int.from_bytes(digest, "big")
