"""Reviews as one HTML page that needs no network. Its parts are in `page/`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import TextIO

from solver.analysis.review.verdicts import FAULTS, Review
from solver.analysis.review.wording import chance, standing, story, swing
from solver.core.engine import Candidate
from solver.core.game import Side
from solver.core.renderer import Comparison, percent
from solver.games.registry import GAMES
from solver.io.svg import FONT
from solver.io.terminal import printable
from solver.records.record import shown_name


@dataclass(frozen=True)
class _Row:
    """A move in the table of what the search considered."""

    candidate: Candidate
    is_played: bool


def write_page(reviews: Sequence[Review], stream: TextIO) -> None:
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    def read(name: str) -> str:
        return files("solver.web").joinpath("page").joinpath(name).read_text(encoding="utf-8")

    environment = Environment(
        loader=FunctionLoader(read),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (chance, standing, story, swing, percent, printable, shown_name, considered)
    environment.globals |= {helper.__name__: helper for helper in helpers}
    environment.globals |= {"GAMES": GAMES, "Side": Side, "FAULTS": FAULTS, "FONT": FONT}
    page = environment.get_template("report.html")
    stream.writelines(page.generate(reviews=reviews, css=read("report.css"), js=read("report.js")))


def considered(comparison: Comparison) -> list[_Row]:
    """The side's whole mixed strategy if it has one, and else its candidates; and the move."""
    analysis, played = comparison.analysis, comparison.played
    listed = {each.move: each for each in analysis.candidates.get(comparison.side, ())}
    if strategy := analysis.strategies.get(comparison.side):
        listed = {
            move: replace(listed.get(move, Candidate(move)), probability=odds)
            for move, odds in strategy.items()
        }
    best = comparison.best
    moves = {best.move: best} | listed | {best.move: best, played.move: played}
    rows = [_Row(candidate, move == played.move) for move, candidate in moves.items()]

    def worth(row: _Row) -> tuple[float, float]:
        score = row.candidate.score
        return row.candidate.probability, -1 if score is None else comparison.side.share(score)

    # An option that seems to beat the best one has had too few visits to be believed.
    believed = [row for row in rows if strategy or worth(row) <= worth(rows[0])]
    return sorted(believed, key=worth, reverse=True)
