"""`solver analyze game`"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TextIO

import click
from tqdm import tqdm

from solver.analysis.review import data, summary
from solver.analysis.review.annotated import annotated
from solver.analysis.review.reviewer import DEFAULT_SECONDS, Reviewer
from solver.analysis.review.skill import levels_by_game, skills_in
from solver.analysis.review.text import review_as_text
from solver.analysis.review.verdicts import GameReview
from solver.analysis.running import RunningAnalysis
from solver.core.engine import Limit
from solver.core.errors import BadInput
from solver.core.game import Side
from solver.core.kinds import EngineSpec
from solver.core.levels import LEVEL
from solver.games.registry import GameSpec, read_engine
from solver.io.csv_tables import CsvWriter
from solver.records.pgn import write_pgn
from solver.records.record import Record
from solver.records.selection import Selection, side_of
from solver.web.progress import write_progress_page
from solver.web.report import write_page
from solver.web.reviews import review_json

from . import options
from .games import ChosenGames, choice_options
from .output import results_to, wants_colour, warn
from .review_commands import lesson_commands


def _read_level(text: str) -> float | None:
    return None if text.strip().lower() == "auto" else LEVEL.read(text)


@click.command()
@click.argument("file", required=False, type=options.INPUT_FILE)
@click.option("--moves", help='Review this move list, like "e5 c4,g4 d6,f3", in place of a file.')
@choice_options
@click.option(
    "--level",
    type=options.Read("auto|1-8", _read_level),
    help="Give the chances between players of this level of `solver play`. "
    "Default: auto, the level that the game's moves suggest.",
)
@click.option(
    "--summary",
    "only_summary",
    is_flag=True,
    help="In place of the reviews, a row for each player: results, level and losses.",
)
@click.option(
    "--by",
    type=click.Choice(summary.PERIODS, case_sensitive=False),
    help="With --summary, a row for each player and month, or each player and game.",
)
@options.game_option
@options.engine_option
@options.time_option(
    f"Per turn; a suspected mistake gets more. Default: {DEFAULT_SECONDS} s, but none with --nodes."
)
@options.nodes_option("Nodes per turn.")
@options.threads_option
@options.seed_option
@options.format_option("text", "json", "csv", "html", "pgn")
@options.output_option
def command(
    file: str | None,
    moves: str | None,
    select: Selection | None,
    player: str | None,
    only_list: bool,
    level: float | None,
    by: str | None,
    only_summary: bool,
    game: GameSpec,
    engine: str,
    time: float | None,
    nodes: int | None,
    threads: int | None,
    seed: int | None,
    form: str,
    output: Path | None,
) -> None:
    """Review every turn of the games in FILE (- for stdin): where they turned, and why.

    FILE holds a typed or pasted move list, PGN, Abstract Play's record, bulk list or saved state,
    or a tournament's games.csv.

    \b
    solver analyze game game.json -o review.html
    solver analyze game all-my-games.json --player Anna --select last
    solver analyze game all-my-games.json --player Anna --summary --by month
    """
    if only_summary and only_list:
        raise BadInput("give --summary or --list, not both")
    if only_summary and form == "pgn":
        raise BadInput("--summary is written as text, json, csv or html, not pgn")
    if by and not only_summary:
        raise BadInput("--by needs --summary")
    if only_summary and form == "html":
        by = by or "month"
    games = _read_chosen_games(file, moves, game, select, player)
    if only_list:
        with results_to(output) as stream:
            games.write_list(stream, form)
        games.fail_if_broken()
        return
    games = replace(games, is_selected=True) if only_summary else games
    records = games.records()
    specs = [read_engine(engine, record.positions[0].game) for record in records]
    reviews: list[GameReview] = []
    levels = dict.fromkeys((record.positions[0].game.name for record in records), level)
    if only_summary and level is None:
        levels |= levels_by_game((record, skills_in(record)) for record in records)
    with results_to(output) as stream:
        try:
            reviews.extend(
                _review_each(records, specs, Limit(time, nodes), threads, seed, levels, player)
            )
        except KeyboardInterrupt:
            warn(f"interrupted after {len(reviews)} of {len(records)} reviews")
            if not reviews and (stream is not sys.stdout or form == "html"):
                raise
        if only_summary:
            _write_summary(reviews, stream, form, by, player)
        else:
            _write_reviews(reviews, stream, form, games, file)
    if len(reviews) < len(records):
        raise KeyboardInterrupt
    games.fail_if_broken()


def _read_chosen_games(
    file: str | None,
    moves: str | None,
    game: GameSpec,
    select: Selection | None,
    player: str | None,
) -> ChosenGames:
    if file is None:
        if moves is None:
            raise BadInput('name a file of games, or give the moves as --moves "e5 c4,g4"')
        return ChosenGames.read(moves, "--moves", game, select, player)
    if moves is not None:
        raise BadInput("give a file or --moves, not both; put the moves in quotes")
    return ChosenGames.from_file(file, game, select, player)


def _review_each(
    records: Sequence[Record],
    specs: Sequence[EngineSpec],
    flags: Limit,
    threads: int | None,
    seed: int | None,
    levels: Mapping[str, float | None],
    player: str | None,
) -> Iterator[GameReview]:
    layout = "Reviewing: {percentage:3.0f}%|{bar:30}| {desc} [{elapsed}<{remaining}]"
    with tqdm(total=len(records), bar_format=layout, leave=False, disable=None, miniters=0) as bar:

        def show(done: int, share: float) -> None:
            bar.set_description_str(f"game {done + 1}/{len(records)}", refresh=False)
            bar.update(done + share - bar.n)

        for done, (record, spec) in enumerate(zip(records, specs, strict=True)):
            game, learner = record.positions[0].game, side_of(record.players, player)
            show(done, 0)
            with RunningAnalysis.open(
                spec, game, flags, default_time=DEFAULT_SECONDS, threads=threads, seed=seed
            ) as running:
                reviewer = Reviewer(running, partial(show, done))
                yield reviewer.review(record, spec.name, levels.get(game.name), learner)


def _write_summary(
    reviews: Sequence[GameReview], stream: TextIO, form: str, by: str | None, player: str | None
) -> None:
    """Writes a row for each player. With `by` and `player`, only that player has rows."""
    sides = (
        summary.performance(review, side)
        for review in reviews
        for side in Side
        if not by or side_of(review.record.players, player) in (None, side)
    )
    rows = summary.summary_as_json(sides, by)
    levels = {review.record.positions[0].game.name: review.level for review in reviews}
    if form == "json":
        print(json.dumps(rows), file=stream)
    elif form == "csv":
        CsvWriter(stream).write(summary.summary_as_rows(rows))
    elif form == "html":
        write_progress_page(rows, summary.summary_as_text(rows, levels), stream)
    else:
        print(summary.summary_as_text(rows, levels), file=stream)


def _write_reviews(
    reviews: Sequence[GameReview], stream: TextIO, form: str, games: ChosenGames, file: str | None
) -> None:
    if form == "html":
        write_page(reviews, stream, partial(lesson_commands, ()))
    elif form == "pgn":
        stream.writelines(write_pgn(annotated(each.record, review_json(each))) for each in reviews)
    elif form == "json":
        print(json.dumps(list(map(data.review_as_json, reviews))), file=stream)
    elif form == "csv":
        rows = CsvWriter(stream)
        rows.write_header(data.COLUMNS)
        rows.write(row for review in reviews for row in data.review_as_rows(review))
    else:
        for index, review in enumerate(reviews):
            links = partial(lesson_commands, _source_flags(review.record, games, file))
            text = review_as_text(review, links, games.is_one_of_many, wants_colour(stream))
            print(f"\n\n{text}" if index else text, file=stream)


def _source_flags(record: Record, games: ChosenGames, file: str | None) -> list[str]:
    """The flags that find this game again. There are none if its file cannot be read twice."""
    if file in (None, "-") or not str(file).isprintable() or not Path(str(file)).is_file():
        return []
    flags = ["--file", str(file)]
    if games.is_one_of_many:
        flags += ["--select", str(record.number)]
    if games.given.name:
        flags += ["--game", record.positions[0].game.spec]
    return [] if flags[1].startswith("/dev/") else flags
