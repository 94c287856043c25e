"""Importing this registers both games in OpenSpiel. docs/openspiel.md describes them."""

from importlib.util import find_spec

if find_spec("pyspiel") is None:
    raise ImportError(
        "solver.openspiel needs OpenSpiel, and that needs Python 3.11 or newer; "
        'in the project\'s folder, run: pip install ".[openspiel]"'
    )

from .bot import Bot

__all__ = ["Bot"]
