"""A report in words and tables, for the terminal and for the page."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from solver.core.game import Winner
from solver.core.renderer import percent
from solver.games.registry import GAMES
from solver.io.terminal import Style, paint, printable, table
from solver.stats.samples import SampleEstimate

from .figures import Figures
from .opening_values import Value
from .report import Difference, Report, Unit

_WIDTH = 96
_ALLOWING = "Allowing for the number of comparisons"
_PLAIN_MEASURES = ("draw_share", "turns", "branching", "lead_changes")


class Table(NamedTuple):
    title: str
    rows: Sequence[Sequence[str]]
    """The first is the header, and the first column names the row."""


def format_number(value: float, unit: Unit, sign: str = "") -> str:
    if math.isinf(value):
        return "?"
    if unit == "share":
        return f"{100 * value:{sign}.1f}"
    return f"{value:{sign},.{int(unit == 'count' and abs(value) < 100)}f}"


def shown(estimate: SampleEstimate | None, unit: Unit, as_change: bool = False) -> str:
    """An estimate as text, with its interval: `52.0% (48.1 to 55.9)`, or `-` without data."""
    if estimate is None or not estimate.n:
        return "-"
    value, low, high = (
        format_number(each, unit, "+" * as_change)
        for each in (estimate.value, estimate.low, estimate.high)
    )
    ending = "" if unit != "share" else " points" if as_change else "%"
    return f"{value}{ending} ({low} to {high})"


def introduction(report: Report) -> str:
    engines = " and ".join(dict.fromkeys(printable(each.engine) for each in report.variants))
    return (
        f"Self-play of {engines}, with seed {report.plan.seed}. These are estimates from engine "
        "play, and brackets hold their 95% intervals."
    )


def summary_table(report: Report) -> Table:
    variants = report.variants
    rows = [
        ["", *(report.label(each.game) for each in variants)],
        ["Games", *(f"{each.games:,} ({each.distinct_games:,} distinct)" for each in variants)],
    ]
    for key, label, unit, _ in report.shown_measures:
        rows.append([label, *(shown(each.estimates[key], unit) for each in variants)])
        if key == "draw_share":
            for cause in dict.fromkeys(cause for each in variants for cause in each.draws):
                rows.append([f"  {cause}", *(shown(v.draws.get(cause), unit) for v in variants)])
    return Table("Side by side" if len(variants) > 1 else "Summary", rows)


def verdicts(report: Report) -> Iterator[tuple[str, list[str]]]:
    """For each variant, sentences on who is ahead, and how it differs from the first."""
    first = report.label(report.variants[0].game)
    for figures in report.variants:
        start = f", from {figures.start}" if figures.start else ""
        sentence = f"{report.label(figures.game)}{start}: {_describe_balance(report, figures)}"
        differences = [d for d in report.differences(figures) if d.measure in report.shown_measures]
        changes = [_change_text(each) for each in differences if each.measurable]
        if changes:
            sentence += f" It differs from {first} in:"
        elif figures is not report.variants[0]:
            sentence += f" {_ALLOWING}, no difference from {first} is measurable with these games."
        yield sentence, changes
        if changes and (others := [d.measure.label for d in differences if not d.measurable]):
            yield (
                f"{_ALLOWING}, these games cannot tell it from {first} in: {'; '.join(others)}.",
                [],
            )


def _describe_balance(report: Report, figures: Figures) -> str:
    """Sentences on who is ahead: the verdict, White's scores, and any stored proof."""
    game, are_listed = figures.game, bool(report.plan.openings.lines)
    solution = None if are_listed else GAMES[game.name].traits.solved.get(game.spec)
    if edge := report.edge(figures):
        verdict = f"{edge.capitalize()} is ahead."
    else:
        is_proven = solution or (figures.search and figures.search.start.winner)
        verdict = f"cannot tell who is ahead{' in these games' if is_proven else ''}."
    return " ".join(filter(None, [verdict, _describe_white_score(figures, are_listed), solution]))


def _describe_white_score(figures: Figures, are_listed: bool) -> str:
    """Sentences that give White's score at each budget, and by a search or a proof. Those are of
    the listed openings, or else of the game's start."""
    own, *others = figures.budgets
    scores = " and ".join(
        f"{shown(each.white_score, 'share')} with {printable(each.engine)}"
        for each in (own._replace(white_score=figures.estimates["white_score"]), *others)
    )
    if figures.search is None:
        return f"White scores {scores}; more games would bring a second budget and a search."
    value, searched = figures.search.start, "each opening" if are_listed else "the game's start"
    if value.winner:
        outcome = (
            "a draw" if value.winner is Winner.DRAW else f"a win for {value.winner.capitalize()}"
        )
        return f"White scores {scores}. With perfect play {searched} is {outcome}, which is proven."
    return f"White scores {scores}, and {_searched(value)} by a search of {searched}."


def _searched(value: Value) -> str:
    return f"{value.score:.0%}" if value.winner else percent(value.score)


def _change_text(difference: Difference) -> str:
    measure = difference.measure
    return f"{measure.label}: {shown(difference.change, measure.unit, as_change=True)}"


def openings_table(report: Report) -> Table:
    def cell(figures: Figures, moves: str) -> str:
        found = next((each for each in figures.openings if each.moves == moves), None)
        score = found.white_score if found else None
        played = f"{shown(score, 'share')} in {score.n:,}" if score else "-"
        if not (value := figures.value_of(moves)):
            return played
        return f"{played}; {'proven' if value.winner else 'search'} {_searched(value)}"

    names = dict.fromkeys(each.moves for figures in report.variants for each in figures.openings)
    rows = [[moves, *(cell(each, moves) for each in report.variants)] for moves in names]
    header = ["Opening", *(report.label(each.game) for each in report.variants)]
    return Table(
        "White's score after each opening, in so many distinct games and by a search",
        [header, *rows],
    )


def ladder_table(report: Report) -> Table:
    def cell(figures: Figures, engine: str) -> str:
        if figures.ladder and figures.ladder[0].opponent == engine:
            return "0"
        return shown(next((r.elo for r in figures.ladder if r.engine == engine), None), "elo")

    steps = sorted(
        (index, rung.opponent, rung.engine)
        for each in report.variants
        for index, rung in enumerate(each.ladder)
    )
    heights = {name: index + up for index, *pair in steps for up, name in enumerate(pair)}
    names = sorted(heights, key=heights.__getitem__)
    rows = [[printable(name), *(cell(each, name) for each in report.variants)] for name in names]
    header = ["Engine", *(report.label(each.game) for each in report.variants)]
    return Table(
        "The ladder: Elo above random play, from the decisive games of neighbours", [header, *rows]
    )


def footnotes(report: Report) -> list[str]:
    found = [f"{report.label(v.game)}: {note}" for v in report.variants for note in report.notes(v)]
    for name in dict.fromkeys(each.game.name for each in report.variants):
        found.append(
            f"In {name.title()}, a side leads when it has {GAMES[name].traits.lead_meaning}."
        )
    return found


def as_text(report: Report, colour: bool = False) -> str:
    def lines_of(each: Table) -> list[str]:
        header, *rows = table(each.rows, "<" * len(each.rows[0]), "  ")
        return ["", paint(each.title, Style.BOLD, colour), paint(header, Style.DIM, colour), *rows]

    def wrapped(text: str) -> list[str]:
        return textwrap.wrap(text, _WIDTH, break_on_hyphens=False, break_long_words=False)

    lines = [*wrapped(introduction(report)), *lines_of(summary_table(report)), ""]
    for sentence, changes in verdicts(report):
        lines += [*wrapped(sentence), *(f"  {change}" for change in changes)]
    for each in (openings_table(report), ladder_table(report)):
        lines += lines_of(each) if len(each.rows) > 1 else []
    explained = [m for m in report.shown_measures if m.key not in _PLAIN_MEASURES]
    meanings = [f"{m.label}: {m.meaning[0].lower()}{m.meaning[1:]}." for m in explained]
    lines.append("")
    for note in (*footnotes(report), *meanings):
        lines += wrapped(note)
    return "\n".join(lines)
