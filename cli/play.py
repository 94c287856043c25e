"""`solver play`"""

from __future__ import annotations

from contextlib import ExitStack

import click

from solver.analysis.review import reviewer
from solver.analysis.running import RunningAnalysis
from solver.core.engine import Limit
from solver.core.errors import BadInput
from solver.core.game import Position, Side
from solver.core.levels import DEFAULT_LEVEL, LEVEL
from solver.games.positions import read_position
from solver.games.registry import DEFAULT_ENGINE, GameSpec, read_engine
from solver.games.sparring import sparring_spec
from solver.play.coach import Coach
from solver.play.session import GameSession
from solver.records.selection import Selection

from . import options
from .games import ChosenGames, choice_options, file_option, games_in_file, turn_option
from .output import results_to
from .play_dialogue import Dialogue, Thinker

DEFAULT_SECONDS = 1.0


@click.command(cls=options.TakesPosition)
@click.argument("words", metavar="[POSITION]", nargs=-1)
@click.option(
    "--side",
    type=click.Choice(("white", "black", "both"), case_sensitive=False),
    help="Your side; both is two people at one keyboard. Default: the side to move.",
)
@click.option(
    "--level",
    type=options.Read("1-8", LEVEL.read),
    help=f"From 1, which a beginner can beat, to 8; 6.25 will do. Default: {DEFAULT_LEVEL}.",
)
@click.option(
    "--coach", is_flag=True, help="Comment on your moves, and offer to take a fault back."
)
@click.option("--engine", metavar="SPEC", help="An engine from `solver list`, in place of a level.")
@options.time_option(f"The engine's time per turn. Default with --engine: {DEFAULT_SECONDS:g} s.")
@options.nodes_option("The engine's nodes per turn.")
@click.option("--moves", default="", help='Play these first, like "e5 c4,g4".')
@file_option("Go on from a game record.")
@turn_option
@choice_options
@options.game_option
@options.threads_option
@options.seed_option
def command(
    words: tuple[str, ...],
    side: str | None,
    level: float | None,
    coach: bool,
    engine: str | None,
    time: float | None,
    nodes: int | None,
    moves: str,
    file: str | None,
    turn: int | None,
    select: Selection | None,
    player: str | None,
    only_list: bool,
    game: GameSpec,
    threads: int | None,
    seed: int | None,
) -> None:
    """Play against an engine, or against each other, from POSITION (default: the start).

    Type a move, or hint, eval, try MOVE, undo, save, resign, help or quit.

    \b
    solver play --level 2
    solver play --game complexity --side both
    solver play --file game.json --turn 12 --coach
    """
    if level is not None and engine is not None:
        raise BadInput("give --level or --engine, not both")
    if file == "-":
        raise BadInput("--file cannot be stdin, which is where you type your moves; use --moves")
    games = games_in_file(words, file, turn, select, player, only_list, game, "games")
    if games and only_list:
        with results_to(None) as stream:
            games.write_list(stream)
        return
    if games:
        position = games.only_position(turn, moves)
    else:
        position = _typed_position(" ".join(words), moves, game)
    people = tuple(Side) if side == "both" else (Side(side or (*position.movers, "white")[0]),)
    flags = Limit(time, nodes)
    if level is None and engine is None and flags == Limit():
        level = DEFAULT_LEVEL
    with ExitStack() as engines:

        def open_spec(text: str, flags: Limit, seconds: float = DEFAULT_SECONDS) -> RunningAnalysis:
            spec = read_engine(text, position.game)
            return engines.enter_context(
                RunningAnalysis.open(
                    spec, position.game, flags, default_time=seconds, threads=threads, seed=seed
                )
            )

        opponent = None
        if len(people) == 1 and level:
            text = sparring_spec(level) + (f",nodes={nodes}" if nodes else "")
            opponent = Thinker(f"Level {level:g}", open_spec(text, flags), level)
        elif len(people) == 1:
            text = engine or DEFAULT_ENGINE
            opponent = Thinker(read_engine(text, position.game).name, open_spec(text, flags))
        adviser = Thinker("", open_spec(DEFAULT_ENGINE, flags if level is None else Limit()))
        judge = open_spec(DEFAULT_ENGINE, flags, reviewer.DEFAULT_SECONDS)
        teacher = Coach(judge, level or DEFAULT_LEVEL)
        Dialogue(GameSession(position, people), opponent, adviser, teacher, coach).run()


def _typed_position(text: str, moves: str, game: GameSpec) -> Position:
    """The position that the arguments give. `--moves` alone may also be a whole record."""
    if text or not moves.lstrip().lower().startswith(("game:", "position:")):
        return read_position(text, game, moves)
    return ChosenGames.read(moves, "--moves", game, None, None).only_record().positions[-1]
