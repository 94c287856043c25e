"""Sets of rules that are offered by name. results/README.md has the evidence for them."""

from __future__ import annotations

from typing import NamedTuple


class Preset(NamedTuple):
    name: str
    spec: str
    about: str


PRESETS = (
    Preset("Original", "complexity", "The inventor's rules: an order may go anywhere in the list."),
    Preset(
        "Steady",
        "complexity:headon=neither,window=6",
        "The best that we found: less luck than the original, and about as many draws.",
    ),
    Preset(
        "Decisive",
        "complexity:headon=neither,window=12",
        "Somewhat less luck than the original, and strong players seldom draw.",
    ),
)
