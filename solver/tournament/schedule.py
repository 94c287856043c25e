"""Who plays game N, with which seed and opening: a function of the settings and N alone."""

from __future__ import annotations

from itertools import combinations
from typing import NamedTuple

from solver.core.errors import BadInput, located
from solver.core.game import Game, Position
from solver.core.seeds import derive_seed
from solver.games.openings import balanced_opening, plausible_opening, random_opening
from solver.games.registry import GAMES
from solver.records.games_csv import START_COLUMN

from .games_csv import COLUMNS
from .openings import Openings, listed_opening
from .settings import Entrant, Settings

_GAME_SEEDS = 10**11  # A spreadsheet shows longer numbers rounded, and saves them as shown.
_STRIDE = 61_803_398_873  # Coprime to that, so no two games of a tournament share a seed.


class Fixture(NamedTuple):
    """One scheduled game: its place in the tournament, its rules, players and seed."""

    game_id: int
    pair_id: int
    round_index: int
    game: Game
    white: Entrant
    black: Entrant
    seed: int


class Schedule:
    """Ids go round by round, a pair for each pairing and variant, so more rounds change none."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        first, *others = settings.entrants
        if settings.gauntlet or settings.self_play:
            pairings = [(first, other) for other in others or [first]]
        else:
            pairings = list(combinations(settings.entrants, 2))
        self._round = [(game, *pairing) for game in settings.variants for pairing in pairings]
        self._first_seed = derive_seed(settings.seed)
        self._random_turns = {game: self._random_turns_for(game) for game in settings.variants}

    @property
    def total(self) -> int | None:
        """The number of games, which is also the last id. None if only the SPRT ends them."""
        games = self._settings.games
        return None if games is None else (games + games % 2) * len(self._round)

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns of the tournament's games.csv."""
        return (*COLUMNS, START_COLUMN) if any(self._settings.openings.origins) else COLUMNS

    def origin(self, fixture: Fixture) -> str:
        """The position that its opening starts from, or nothing for the game's start."""
        origins = self._settings.openings.origins
        return origins[fixture.round_index % len(origins)] if origins else ""

    def fixture(self, game_id: int) -> Fixture:
        pair_index, swapped = divmod(game_id - 1, 2)
        round_index, slot = divmod(pair_index, len(self._round))
        game, white, black = self._round[slot]
        if swapped:
            white, black = black, white
        seed = (self._first_seed + game_id * _STRIDE) % _GAME_SEEDS
        return Fixture(game_id, pair_index + 1, round_index, game, white, black, seed)

    def opening(self, fixture: Fixture) -> Position:
        if self._settings.openings.lines:
            return listed_opening(fixture.game, self._settings.openings, fixture.round_index)
        seed = derive_seed(self._settings.seed, "opening", fixture.pair_id)
        if not self.is_searched(fixture.game):
            return random_opening(fixture.game, self._random_turns[fixture.game], seed)
        if self.is_balanced(fixture.game):
            return balanced_opening(fixture.game, seed)
        # Swapping the colours would change nothing, so each game has a line of its own.
        number = 2 * fixture.round_index + (fixture.game_id - 1) % 2
        return plausible_opening(fixture.game, derive_seed(self._settings.seed, "lines"), number)

    def is_balanced(self, game: Game) -> bool:
        """Whether this game's openings are ones that a search finds level."""
        settings = self._settings
        return self.is_searched(game) and (settings.openings.balanced or not settings.self_play)

    def is_searched(self, game: Game) -> bool:
        """Whether a search chooses this game's openings."""
        openings = self._settings.openings
        is_default = self._settings.searches_openings and openings == Openings()
        return (is_default or openings.balanced) and GAMES[game.name].default_opening_turns > 0

    def check_openings(self) -> None:
        """Bad input now, not in the middle of the run, if the random openings are too long."""
        for game, turns in self._random_turns.items():
            with located("`openings`"):
                for seed in range(10):
                    random_opening(game, turns, seed)

    def _random_turns_for(self, game: Game) -> int:
        openings = self._settings.openings
        if openings.random_turns is not None:
            return openings.random_turns
        if openings.lines or self._settings.self_play:
            return 0
        turns = GAMES[game.name].default_opening_turns
        try:
            random_opening(game, turns, 0)
        except BadInput:
            return 0  # The variant is too short for the game's usual opening.
        return turns
