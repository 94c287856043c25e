"""Engines and analysis for the board games Catchup and Complexity.

The names in `__all__` are the public API, and docs/api.md describes them. Each is loaded when it
is first used, which keeps the command's start quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .core.errors import BadInput, Failure

__version__ = "0.3.0"
__all__ = [
    "Analysis",
    "BadInput",
    "Candidate",
    "Failure",
    "Game",
    "Player",
    "Position",
    "Record",
    "Request",
    "Review",
    "RunningAnalysis",
    "Side",
    "Tournament",
    "VariantReport",
    "Winner",
    "__version__",
    "analyze",
    "analyze_variants",
    "read_games",
    "review",
    "run_tournament",
    "start_analysis",
    "summarize",
]

if TYPE_CHECKING:
    from .api.analysis import Analysis, Candidate, RunningAnalysis, analyze, start_analysis
    from .api.games import Game, Position, Side, Winner
    from .api.players import Player, Request
    from .api.records import Record, read_games
    from .api.review import Review, review, summarize
    from .api.tournaments import Tournament, run_tournament
    from .api.variants import VariantReport, analyze_variants
else:

    def __getattr__(name):
        if name in __all__:
            for module in (
                "games",
                "analysis",
                "players",
                "records",
                "review",
                "tournaments",
                "variants",
            ):
                offered = import_module(f".api.{module}", __name__)
                if name in offered.__all__:
                    return globals().setdefault(name, getattr(offered, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__
