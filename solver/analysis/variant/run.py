"""Settles a report's plan, and plays the games that its folder lacks."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from solver.analysis.running import seed_or_drawn
from solver.core.errors import BadInput, Failure
from solver.core.game import Game
from solver.games.registry import DEFAULT_ENGINE
from solver.parallel.pool import Pool
from solver.tournament import store as tournaments
from solver.tournament.jobs import CheckJob
from solver.tournament.openings import Openings
from solver.tournament.run import Observer, pool_for, resume_tournament, run_tournament
from solver.tournament.schedule import Schedule

from . import store
from .luck import judge_games, unjudged_games
from .opening_values import needs_search, search_openings
from .plan import DEFAULT_GAMES, SELF_PLAY, Match, Plan, new_variant


@dataclass(frozen=True)
class Request:
    """What the caller asks for. Whatever is None or empty takes its default or stored value."""

    variants: Sequence[Game] = ()
    engine: str | None = None
    nodes: int | None = None
    games: int | None = None
    seed: int | None = None
    openings: Openings | None = None
    skip: Collection[str] = ()

    def new_plan(self) -> Plan:
        engine = self.engine or DEFAULT_ENGINE
        return Plan(
            tuple(new_variant(game, engine, self.nodes) for game in self.variants),
            engine,
            self.nodes,
            self.games or DEFAULT_GAMES,
            seed_or_drawn(self.seed),
            self.openings or Openings(),
            frozenset(self.skip),
        )

    def resumed_plan(self, folder: Path) -> Plan:
        """The stored plan, which the request may repeat or give more games, but not change."""
        plan = store.read_plan(folder)
        asked_and_stored = {
            "the variants": (list(self.variants) or None, [each.game for each in plan.variants]),
            "`engine`": (self.engine, plan.engine),
            "`nodes`": (self.nodes, plan.nodes),
            "`seed`": (self.seed, plan.seed),
            "`openings`": (self.openings, plan.openings),
            "`skip`": (frozenset(self.skip) or None, plan.skip),
        }
        for name, (asked, stored) in asked_and_stored.items():
            if asked not in (None, stored):
                raise BadInput(f"the report in {folder} differs in {name}; leave that out")
        if self.games and self.games < plan.games:
            raise BadInput(f"`games` can only be raised; it was {plan.games}")
        # More games bring a report of format 1 the checks that it lacks.
        is_raised = (self.games or 0) > plan.games
        return replace(plan, games=self.games or 0, has_checks=True) if is_raised else plan


class ReportObserver(Observer):
    """Also hears of the whole report, of which each tournament is a part."""

    def begin_report(self, folder: Path, done: int, total: int) -> None:
        pass

    def begin_part(self, game: Game, part: str) -> None:
        pass


@dataclass(frozen=True)
class Runner:
    """Plays a report's games, and returns its folder. After Ctrl-C, finished games are kept."""

    observer: ReportObserver
    jobs: int | None = None
    scheduler: str | None = None
    force: bool = False

    def start(self, plan: Plan, folder: Path | None) -> Path:
        """Plays a new report in `folder`, by default a new one in `results/`."""
        store.REPORT.refuse_if_taken(folder)
        matches = _all_matches(plan)
        with closing(self._open_pool(matches)) as pool:
            for match in _self_play_matches(matches):  # Bad input should leave no folder behind.
                Schedule(match.settings).check_openings()
                list(pool.map(CheckJob(match.settings, None), match.settings.entrants))
            with store.REPORT.create(folder) as folder:
                store.write_plan(folder, plan)
                self._play_matches(matches, folder, pool, done=0)
                self._search_and_judge_luck(plan, folder, pool)
        return folder

    def resume(self, plan: Plan, folder: Path) -> Path:
        matches = _all_matches(plan)
        with store.REPORT.resume(folder):
            done = sum(1 for match in matches for _ in match.stored_games(folder))
            if plan != store.read_plan(folder):
                store.write_plan(folder, plan)
            if done < sum(match.total for match in matches):  # A finished report needs no engine.
                with closing(self._open_pool(matches)) as pool:
                    self._play_matches(matches, folder, pool, done)
                    self._search_and_judge_luck(plan, folder, pool)
            elif any(
                unjudged_games(each, folder) or (plan.has_checks and needs_search(each, folder))
                for each in _self_play_matches(matches)
            ):
                with closing(self._open_pool(matches)) as pool:
                    self._search_and_judge_luck(plan, folder, pool)
        return folder

    def _open_pool(self, matches: Sequence[Match]) -> Pool:
        return pool_for(matches[0].settings, self.jobs, self.scheduler, self.observer.warn)

    def _play_matches(self, matches: Sequence[Match], folder: Path, pool: Pool, done: int) -> None:
        observer = self.observer
        observer.begin_report(folder, done, sum(match.total for match in matches))
        for part, name, settings in matches:
            observer.begin_part(settings.variants[0], part)
            place = folder / name
            try:
                if tournaments.holds_tournament(place):
                    outcome = resume_tournament(place, settings, pool, self.force, None, observer)
                else:
                    outcome = run_tournament(settings, pool, place, None, observer)
            except Failure as error:
                raise Failure(
                    str(error).replace(f"`resume` {place}", f"`resume` {folder}")
                ) from None
            if outcome.interrupted:
                raise KeyboardInterrupt

    def _search_and_judge_luck(self, plan: Plan, folder: Path, pool: Pool) -> None:
        for match in _self_play_matches(_all_matches(plan)):
            if plan.has_checks and needs_search(match, folder):
                self.observer.begin_part(match.settings.variants[0], "searching for who is ahead")
                search_openings(match, folder, pool)
            if unjudged_games(match, folder):
                self.observer.begin_part(match.settings.variants[0], "judging the luck")
                judge_games(match, folder, pool)


def _self_play_matches(matches: Sequence[Match]) -> list[Match]:
    return [match for match in matches if match.part == SELF_PLAY]


def _all_matches(plan: Plan) -> list[Match]:
    return [match for variant in plan.variants for match in plan.matches(variant)]
