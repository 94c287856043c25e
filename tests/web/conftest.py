"""One browser for all. The tests skip without it, unless SOLVER_REQUIRE_BROWSER is set."""

import os
from random import Random
from types import SimpleNamespace

import pytest

from tests.web.driving import Board, find_browser, launch, serving


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    """The servers in this process draw the same seeds for engines and puzzles in every run."""
    monkeypatch.setattr("solver.analysis.running.seed_or_drawn", lambda seed: seed or 0)
    puzzles = SimpleNamespace(randbits=Random(1).getrandbits)
    monkeypatch.setattr("solver.web.training.secrets", puzzles)


@pytest.fixture(scope="package")
def browser():
    if find_browser() is None:
        stop = pytest.fail if os.environ.get("SOLVER_REQUIRE_BROWSER") else pytest.skip
        stop("the pages were not tested in a browser: Chromium is not installed")
    with launch() as browser:
        yield browser


@pytest.fixture(scope="package")
def server():
    with serving() as server:
        yield server


@pytest.fixture
def visit(browser):
    """Opens pages, which must log nothing and ask no other address for anything."""
    boards = []

    def visit(url, **options):
        boards.append(Board(browser, url, **options))
        return boards[-1]

    yield visit
    for board in boards:
        board.context.close()
    assert [board.faults for board in boards] == [[]] * len(boards)


@pytest.fixture
def board(visit, server):
    return visit(server.url)
