"""A program written against the release keeps working: later versions add, and never remove."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.compatibility import surface

RELEASE = Path(__file__).with_name("release-2670143")
PINNED = json.loads((RELEASE / "surface.json").read_text())


def missing(pinned, present):
    return [
        (owner, item)
        for owner, items in pinned.items()
        for item in (items if owner in present else ["all of it"])
        if item not in present.get(owner, ())
    ]


def takes_all_of(old, new):
    """Whether a type of `solver list`, like `2 to 7` or `no|yes`, still has its old values."""
    ranges = [re.fullmatch(r"(\d+) to (\d+)", text.replace(",", "")) for text in (old, new)]
    if all(ranges):
        (old_low, old_high), (low, high) = (map(int, each.groups()) for each in ranges)
        return low <= old_low and old_high <= high
    return set(old.split("|")) <= set(new.split("|"))


def accepts_calls_of(old, new):
    """Whether each call that the old parameters took means the same to the new ones."""
    by_name = {each["name"]: each for each in new}
    for place, was in enumerate(old):
        now = by_name.pop(was["name"], None)
        if now is None or was["default"] not in (None, now["default"]):
            return False
        if now["kind"] not in (was["kind"], "POSITIONAL_OR_KEYWORD"):
            return False
        if was["kind"].startswith("POSITIONAL") and new.index(now) != place:
            return False
    return all(each["default"] or each["kind"].startswith("VAR") for each in by_name.values())


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    report = shutil.copytree(RELEASE / "variant", tmp_path_factory.mktemp("report") / "variant")
    games = ("catchup", "complexity")
    return surface.results({game: RELEASE / f"tournament-{game}" for game in games}, report)


def test_commands_and_flags_stay():
    assert missing(PINNED["commands"], surface.commands()) == []


def test_games_engines_and_their_options_stay():
    present = surface.options()
    assert missing(PINNED["options"], present) == []
    for owner, options in PINNED["options"].items():
        for key, values in options.items():
            assert takes_all_of(values, present[owner][key]), (owner, key)


def test_ugi_options_stay():
    assert missing(PINNED["ugi_options"], surface.ugi_options()) == []


def test_json_fields_stay(results):
    assert missing(PINNED["json_fields"], results[0]) == []


def test_csv_columns_stay_and_new_ones_come_last(results):
    pinned = PINNED["csv_columns"]
    assert {name: results[1][name][: len(pinned[name])] for name in pinned} == pinned


@pytest.mark.parametrize("module", ["solver", "solver.openspiel"])
def test_public_names_stay_and_take_the_same_calls(module):
    if module == "solver.openspiel":
        pytest.importorskip("pyspiel", reason="it needs OpenSpiel")
    present = surface.public_names(__import__(module, fromlist=["__all__"]))
    assert PINNED[module].keys() - present.keys() == set()
    for name, parameters in PINNED[module].items():
        if parameters is None:
            assert present[name] is None, f"{name} has become a method"
        else:
            assert accepts_calls_of(parameters, present[name]), name


@pytest.mark.parametrize(
    ("new", "accepted"),
    [
        (lambda a, b=1, *, c=2, d=None: 0, True),
        (lambda a=0, b=1, c=2: 0, True),
        (lambda a, b=1: 0, False),
        (lambda a, b=2, *, c=2: 0, False),
        (lambda a, *, b=1, c=2: 0, False),
        (lambda a, d=0, b=1, *, c=2: 0, False),
        (lambda a, b=1, *, c=2, d: 0, False),
    ],
)
def test_the_guard_tells_an_addition_from_a_break(new, accepted):
    old = surface.parameters(lambda a, b=1, *, c=2: 0)
    assert accepts_calls_of(old, surface.parameters(new)) is accepted
