"""How does the lead change hands under each bonus rule?"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from solver.stats.samples import SampleEstimate, mean, share, share_of_turns

from ..figures import Figures, from_row
from ..lab import Lab
from ..plots import Plot, curves
from ..prose import Section, by_sign, code, common_sign, listed, number, percent, table
from .games import (
    IN_DOUBT,
    RULES,
    Record,
    Turn,
    records_of,
    report,
    self_play,
    spec_of,
    strong_engine,
)

_LEADER_WINS, _DECLINES_BY_FILL = "the leader wins", "declines to grow"
_AT_SECOND_BUDGET = "the leader at half-time wins, at a second budget"
_CHANGES, _FIRST_LEAD, _LAST_LEAD = "Lead changes", "Winner first leads", "Winner leads for good"
_PERCENTS = range(10, 100, 10)
_HALF = 50


def leaders(game: Record) -> list[int]:
    """After each turn: 1 if the eventual winner's score is higher, -1 if lower, 0 if level."""
    sign = 1 if game.white_won else -1
    return [sign * ((turn.lead > 0) - (turn.lead < 0)) for turn in game.turns]


def half_time_leader_won(games: Sequence[Record]) -> SampleEstimate:
    at_half_time = (leaders(game)[round(len(game.turns) / 2) - 1] for game in games)
    return share(each > 0 for each in at_half_time if each)


def first_lead(game: Record) -> int:
    """A winner who never leads wins on the tie-break, and so in the last turn."""
    ahead = (number for number, each in enumerate(leaders(game), start=1) if each > 0)
    return next(ahead, len(game.turns))


def lasting_lead(game: Record) -> int:
    not_ahead = [number for number, each in enumerate(leaders(game), start=1) if each <= 0]
    return min(max(not_ahead, default=0) + 1, len(game.turns))


def _of_turns(
    games: Sequence[Record], counted: Callable[[Turn], bool], among: Callable[[Turn], bool]
) -> SampleEstimate:
    return share_of_turns(
        [counted(turn) for turn in game.turns if turn.in_doubt and among(turn)] for game in games
    )


def _declines(games: Sequence[Record], least: float = 0, most: float = 100) -> SampleEstimate:
    return _of_turns(
        games,
        lambda turn: not turn.grew,
        lambda turn: turn.growth_gives_bonus is not None and least <= 100 * turn.filled < most,
    )


_REPORTED = {"Turns": "turns", _CHANGES: "lead_changes"}
_COUNTED: dict[str, Callable[[Sequence[Record]], SampleEstimate]] = {
    _FIRST_LEAD: lambda games: mean(map(first_lead, games)),
    _LAST_LEAD: lambda games: mean(map(lasting_lead, games)),
    "Turns with a third stone": lambda games: share_of_turns(
        [turn.allowed == 3 for turn in game.turns] for game in games
    ),
    "Declines to grow": _declines,
    "Places fewer stones than it may": lambda games: _of_turns(
        games, lambda turn: turn.placed < turn.allowed, lambda turn: turn.allowed > 1
    ),
}
_ROWS = (*_REPORTED, *_COUNTED)
_COUNTS = ("Turns", _CHANGES, _FIRST_LEAD, _LAST_LEAD)


def measure(lab: Lab) -> Figures:
    figures = Figures(strong_engine(lab))
    for rules in RULES:
        games = self_play(lab, rules)
        (summary,) = report(lab, rules).as_json()
        for name, field in _REPORTED.items():
            figures.add(name, rules, from_row(summary, field))
        for name, estimate in _COUNTED.items():
            figures.add(name, rules, estimate(games))
        comebacks = {
            round(100 * row["at"]): from_row(row, "value")
            for row in summary["curves"]
            if row["curve"] == "comebacks"
        }
        for at in _PERCENTS:
            lost = comebacks.get(at, share(()))
            held = SampleEstimate(1 - lost.value, 1 - lost.high, 1 - lost.low, lost.n)
            figures.add(_LEADER_WINS, rules, held, at)
            figures.add(_DECLINES_BY_FILL, rules, _declines(games, at - 5, at + 5), at)
    repeated = report(lab, "standard").games(spec_of("standard"), "second-budget")
    engine = repeated.table()[0]["white"]
    figures.add(_AT_SECOND_BUDGET, engine, half_time_leader_won(records_of(repeated)))
    return figures


def section(figures: Figures, plots: Path) -> Section:
    halfway = figures.get(_LEADER_WINS, "standard", _HALF)
    (second_engine,) = figures.subjects(_AT_SECOND_BUDGET)
    second = figures.get(_AT_SECOND_BUDGET, second_engine)
    verdict = by_sign(
        common_sign(each.against(0.5) for each in (halfway, second)),
        "In a minority of games",
        "In most games",
        "Often, and perhaps in half of the games",
    )
    answer = (
        f"**{verdict}.** The side that trails at half-time wins {1 - halfway.value:.0%} of games, "
        f"and {1 - second.value:.0%} at a second budget. The lead changes hands "
        f"{figures.get(_CHANGES, 'standard').value:.1f} times a game."
    )
    plot = Plot(2)
    titles = {_LEADER_WINS: "The side that leads wins", _DECLINES_BY_FILL: "Declines to grow"}
    for panel, (name, title) in zip(plot.panels, titles.items(), strict=True):
        lines = {rules: figures.series(name, rules) for rules in RULES}
        curves(panel, lines, title, "percent of the game", shares=True)
        panel.set(xlim=(5, 95), ylim=(0, 1.03))
    plot.panels[0].axhline(0.5, color="grey", linewidth=0.7)
    blocks = [
        "A side *leads* when its largest group is the larger. At half-time, the "
        f"leader goes on to win {percent(halfway)} under the standard rules. These are self-play "
        f"games of {code(figures.engine)}, from varied openings. In those of "
        f"{code(second_engine)} it wins {percent(second)}.",
        plot.save(plots / "catchup-leads.png", "What a lead is worth, and declining to grow"),
        table(
            ("", *map(code, RULES)),
            ((_label(name), *(_cell(figures, name, rules) for rules in RULES)) for name in _ROWS),
        ),
        "A turn *declines to grow* if one stone would have enlarged the mover's largest group, and "
        "the turn did not. The last two rows count only turns at which the engine put White's "
        f"chance between {IN_DOUBT:.0%} and {1 - IN_DOUBT:.0%}.",
        "\n".join(_differences(figures, rules) for rules in RULES[1:]),
    ]
    return Section("Does the lead last?", "Does the trailing player catch up?", answer, blocks)


def _label(name: str) -> str:
    return f"{name}, turn" if name in (_FIRST_LEAD, _LAST_LEAD) else name


def _cell(figures: Figures, name: str, rules: str) -> str:
    return (number if name in _COUNTS else percent)(figures.get(name, rules))


def _differences(figures: Figures, rules: str) -> str:
    signs = {
        name: figures.get(name, rules).against(figures.get(name, "standard")) for name in _ROWS
    }
    higher, lower = (
        listed((f"*{name}*" for name in _ROWS if signs[name] == sign), "no row") for sign in (1, -1)
    )
    return (
        f"- Against `standard`, {code(rules)} is measurably higher in {higher}; lower in {lower}."
    )
