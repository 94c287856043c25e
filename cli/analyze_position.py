"""`solver analyze position`"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import click

from solver.analysis.running import (
    DEFAULT_TOP,
    TOP,
    RunningAnalysis,
)
from solver.core.engine import Analysis, Focus, Limit
from solver.core.errors import BadInput, located
from solver.core.game import Move, Position, Side
from solver.core.kinds import EngineSpec
from solver.core.movelist import play_moves
from solver.games.positions import read_position
from solver.games.registry import GAMES, GameSpec, read_engine
from solver.io.csv_tables import CsvWriter
from solver.records.selection import Selection

from . import options
from .games import ChosenGames, choice_options, file_option, games_in_file, turn_option
from .output import results_to, wants_colour, warn
from .searching import watched_search


@dataclass(frozen=True)
class Question:
    position: Position
    engine: EngineSpec
    focus: Focus


@click.command(cls=options.TakesPosition)
@click.argument("words", metavar="[POSITION]", nargs=-1)
@click.option("--moves", default="", help='Play these first, like "e5 c4,g4".')
@file_option("A game record, or positions, one a line (- for stdin).")
@turn_option
@choice_options
@options.game_option
@options.engine_option
@options.time_option(
    "Like 0.5, 200ms or 2m; inf runs until a proof or Ctrl-C. Default: 2 s, but none with --nodes.",
    allow_infinite=True,
)
@options.nodes_option("Stop after this many nodes.")
@options.threads_option
@options.seed_option
@click.option(
    "--top",
    type=options.Read("n|all", TOP.read),
    default=DEFAULT_TOP,
    show_default=True,
    help="Candidates to show. all lists every legal move, and tries to prove each.",
)
@click.option(
    "--candidate",
    "candidates",
    metavar="MOVE",
    multiple=True,
    help="Search this move as seriously as the best one, and list it. Repeatable. "
    "Where both sides move, white=2U@1 names one side's.",
)
@options.format_option("text", "json", "csv")
@options.output_option
@click.option(
    "--picture",
    metavar="F.svg",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also draw the board with the candidates, or the replay.",
)
def command(
    words: tuple[str, ...],
    moves: str,
    file: str | None,
    turn: int | None,
    select: Selection | None,
    player: str | None,
    only_list: bool,
    game: GameSpec,
    engine: str,
    time: float | None,
    nodes: int | None,
    threads: int | None,
    seed: int | None,
    top: int | None,
    candidates: tuple[str, ...],
    form: str,
    output: Path | None,
    picture: Path | None,
) -> None:
    """Find the best moves in POSITION: a position, a move list, or start (the default).

    \b
    solver analyze position e5 c4,g4 d6,f3
    solver analyze position "B.W/..BB/WWBB./BWWB/B.W w 3" --top all
    solver analyze position --file game.json --turn 12 --picture turn12.svg
    """
    games = games_in_file(words, file, turn, select, player, only_list, game)
    starts: list[tuple[Position, dict[Side, Move]]]
    if games is None:
        starts = [(read_position(" ".join(words), game, moves), {})]
    elif only_list:
        with results_to(output) as stream:
            games.write_list(stream, form)
        return
    elif games.is_position_list and not (turn or select or player is not None):
        starts = [(position, {}) for position in games.positions(moves)]
    else:
        starts = list(_positions_at_turn(games, turn, moves))
    questions = [
        Question(at, read_engine(engine, at.game), _read_focus(at, top, played, candidates))
        for at, played in starts
    ]
    if picture:
        _check_picture(picture, output, len(questions))
    if form == "csv" and len({question.position.game.name for question in questions}) > 1:
        raise BadInput("one CSV cannot hold different games; use --format json")
    interrupted = False
    with results_to(output) as stream, ExitStack() as files:
        drawing = picture and files.enter_context(results_to(picture))
        write = _analysis_writer(stream, form)
        for analysis, cut_short in _analyze_each(questions, Limit(time, nodes), threads, seed):
            write(analysis)
            stream.flush()
            if drawing:
                drawing.write(GAMES[analysis.position.game.name].renderer.as_svg(analysis))
            interrupted = cut_short
    if interrupted:
        raise KeyboardInterrupt
    if games:
        games.fail_if_broken()


def _positions_at_turn(
    games: ChosenGames, turn: int | None, moves: str
) -> Iterator[tuple[Position, dict[Side, Move]]]:
    """In each game the position, and the moves that were played in it."""
    for record in games.records():
        with located(games.name(record)):
            position, played = record.at_turn(turn)
        later = play_moves(position, moves)
        yield later, played if later is position else {}


def _read_focus(
    position: Position, top: int | None, played: dict[Side, Move], candidates: Sequence[str]
) -> Focus:
    with located("--candidate"):
        return Focus(top, tuple(filter(None, [played, *map(position.read_candidate, candidates)])))


def _check_picture(picture: Path, output: Path | None, positions: int) -> None:
    if picture.suffix.lower() != ".svg":
        raise BadInput(f"--picture draws SVG, so name the file like {picture.stem or 'board'}.svg")
    if positions > 1:
        raise BadInput(f"--picture draws one position, but there are {positions:,}")
    if output and os.path.realpath(output) == os.path.realpath(picture):
        raise BadInput("--picture and -o name the same file")


def _analyze_each(
    questions: list[Question], flags: Limit, threads: int | None, seed: int | None
) -> Iterator[tuple[Analysis, bool]]:
    """Each analysis, and whether Ctrl-C made it the last."""
    running: RunningAnalysis | None = None
    with ExitStack() as engines:
        for question in questions:
            position = question.position
            if not position.movers:
                yield Analysis.of_finished(position), False
                continue
            if running and running.game == position.game:
                running.new_game(seed)
            else:
                engines.close()
                running = RunningAnalysis.open(
                    question.engine, position.game, flags, threads=threads, seed=seed
                )
                engines.enter_context(running)
            yield watched_search(running, position, question.focus), running.stopped
            if running.stopped:
                return


def _analysis_writer(stream: TextIO, form: str) -> Callable[[Analysis], None]:
    rows = CsvWriter(stream)
    separator = ""

    def write(analysis: Analysis) -> None:
        nonlocal separator
        report = GAMES[analysis.position.game.name].renderer
        if form == "text":
            print(separator + report.as_text(analysis, wants_colour(stream)), file=stream)
            separator = "\n"
            return
        for note in analysis.notes:
            warn(note)
        if form == "json":
            print(json.dumps(report.as_json(analysis)), file=stream)
        else:
            rows.write(report.as_rows(analysis))

    return write
