"""How does each engine's strength grow with time?"""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import chain, pairwise
from operator import add
from pathlib import Path
from typing import Any

import solver
from solver.stats.samples import score_estimate

from ..figures import Figures, from_row, write_csv
from ..lab import SEED, Lab
from ..plots import Plot, curves
from ..prose import Section, code, elo, listed, number, percent, table

_ENGINES = ("alphabeta", "mcts", "net", "auto")
_RATING, _GAIN, _SCORE = "rating", "gain from the least time to the most", "score against"


def measure(lab: Lab) -> Figures:
    times = lab.size((3, 12, 48), (1, 2))
    ladders = {engine: [_spec(engine, time) for time in times] for engine in _ENGINES}
    # A lopsided match says little, so a much stronger engine gives odds of time, or of nodes.
    bridge = [f"net:nodes={nodes}" for nodes in lab.size((100, 30, 10), ())]
    across = [
        (ladders["mcts"][0], ladders["alphabeta"][-1]),
        *pairwise([ladders["net"][0], *bridge, ladders["mcts"][-1]]),
        (ladders["net"][0], ladders["mcts"][-1]),
        *zip(ladders["auto"], ladders["net"], strict=True),
    ]
    steps = {engine: list(pairwise(reversed(ladder))) for engine, ladder in ladders.items()}
    matches = {
        pair: lab.tournament(pair, "catchup", lab.size(100, 2), seed=seed, margin=10)
        for seed, pair in enumerate(dict.fromkeys(chain(across, *steps.values())), start=SEED)
    }
    pairings = {pair: match.table("pairings")[0] for pair, match in matches.items()}
    ratings = {row["engine"]: row for row in _standings(matches.values())}
    figures = Figures()
    for engine in _ENGINES:
        for time in times:
            figures.add(_RATING, engine, from_row(ratings[_spec(engine, time)], "elo"), time)
        gains = (from_row(pairings[pair], "elo") for pair in steps[engine])
        figures.add(_GAIN, engine, reduce(add, gains))
    for row in pairings.values():
        score = score_estimate(from_row(row, "elo"), row["score"])
        figures.add(_SCORE, row["engine"], score, row["opponent"])
    return figures


def _spec(engine: str, milliseconds: object) -> str:
    return f"{engine}:time={milliseconds}ms"


def _standings(matches: Iterable[solver.Tournament]) -> list[dict[str, Any]]:
    """One fit over all the matches, as if their games were a single tournament's."""
    games = [row for match in matches for row in match.table("games")]
    rows = [
        row | {"game_id": index + 1, "pair_id": index // 2 + 1} for index, row in enumerate(games)
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.csv")
        write_csv(path, list(rows[0]), (row.values() for row in rows))
        return solver.Tournament(path).table("standings")


def section(figures: Figures, plots: Path) -> Section:
    ratings = {engine: figures.series(_RATING, engine) for engine in figures.subjects(_RATING)}
    times = list(next(iter(ratings.values())))
    ranked = sorted(ratings, key=lambda engine: -ratings[engine][times[-1]].value)
    gains = {engine: figures.get(_GAIN, engine) for engine in ranked}
    growing = [engine for engine in ranked if gains[engine].against(0) > 0]
    values = [gain.value for gain in gains.values()]
    learned, plain = _spec("net", times[0]), _spec("mcts", times[-1])
    at_odds = figures.get(_SCORE, learned, plain)
    answer = (
        f"**Measurably for {listed(map(code, growing), 'no engine')}.** Going from {times[0]} to "
        f"{times[-1]} ms a turn gains between {min(values):.0f} and {max(values):.0f} Elo. "
        f"`net` at {times[0]} ms scores {number(at_odds, '.0%')} against `mcts` at {times[-1]} ms."
    )
    plot = Plot(1, height=4)
    (panel,) = plot.panels
    curves(panel, {engine: ratings[engine] for engine in ranked}, "Elo rating", "ms a turn")
    panel.set_xscale("log")
    panel.set_xticks(list(map(int, times)), times)
    panel.minorticks_off()
    blocks = [
        f"Each match has {at_odds.n} games, on one thread and from balanced openings. Each engine "
        "played itself at the next time up, and `auto` played `net` at each time. Where engines "
        f"are far apart, the stronger gave odds of time. Even so {code(learned)} scored "
        f"{percent(at_odds)} against {code(plain)}, so `net` with a few nodes links the two.",
        "The ratings are one fit over all those games, whose players average 0. The gain comes "
        "from an engine's games against itself alone. `greedy` and `random` do not use their time. "
        "This is the one study that depends on the machine and its load: where its wall time in "
        "[runs.csv](data/runs.csv) is well above its CPU time, the engines had to share a core.",
        plot.save(plots / "catchup-strength.png", "Rating against time for each engine"),
        table(
            (
                "Engine",
                *(f"{time} ms" for time in times),
                f"Gain from {times[0]} to {times[-1]} ms",
            ),
            (
                (code(engine), *map(elo, ratings[engine].values()), elo(gains[engine]))
                for engine in ranked
            ),
        ),
        _auto_against_net(figures, times),
    ]
    return Section(
        "How does strength grow with time?", "Does more time add strength?", answer, blocks
    )


def _auto_against_net(figures: Figures, times: Sequence[str]) -> str:
    scores = {time: figures.get(_SCORE, _spec("auto", time), _spec("net", time)) for time in times}
    results = listed(f"{percent(each, sized=False)} at {time} ms" for time, each in scores.items())
    differing = listed(
        (f"{time} ms" for time, each in scores.items() if each.against(0.5)), "none of these times"
    )
    return (
        f"`auto`, which adds the exact search to `net`, scored {results} against it. "
        f"They differ measurably at {differing}."
    )
