"""The signature adds up node counts, so it tells whether any search has changed.

A change that is meant to alter a search puts the new value from `solver bench` in signature.txt.
Any other change must leave it as it is.
"""

import json
from pathlib import Path

import pytest

from tests.commands import output

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def figures():
    return json.loads(output("bench", "--format", "json"))


def test_the_signature_is_the_committed_one(figures):
    assert figures["signature"] == int((HERE / "signature.txt").read_text())


def test_the_fields_of_the_release_stay(figures):
    pinned = json.loads((HERE / "release-2670143" / "surface.json").read_text())["bench_fields"]
    assert set(pinned) - figures.keys() == set()
    assert figures["catchup_playout_white_score"] == pytest.approx(0.4996, abs=0.003)
