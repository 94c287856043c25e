"""`--picture`"""

from math import dist
from xml.etree import ElementTree

import pytest

from solver.games.complexity.render.svg import scenes
from tests.commands import analyze, refusal
from tests.games.catchup import reference
from tests.games.complexity.positions import MIXED, VARIANTS
from tests.review.games import random_game


def drawn(tmp_path, *arguments):
    path = tmp_path / "board.svg"
    answer = analyze(*arguments, "--nodes", 300, "--picture", path)
    return answer, ElementTree.parse(path).getroot()


def texts(picture):
    return [text.text for text in picture.iterfind(".//{*}text")]


@pytest.mark.parametrize("size", [3, 7])
def test_catchups_stones_and_best_turn_lie_on_their_cells(tmp_path, size):
    answer, picture = drawn(tmp_path, "c3 a1,b2", "--game", f"catchup:size={size}")
    neighbours = reference.neighbours(size)
    spots = {
        text.text: (float(text.get("x")), float(text.get("y")))
        for text in picture.iterfind(".//{*}text")
        if text.text in neighbours and float(text.get("x"))
    }
    for name, spot in spots.items():
        assert {other for other in spots if 0 < dist(spot, spots[other]) < 60} == neighbours[name]

    def cells(kind):
        circles = picture.iterfind(f".//*[@class='{kind}']/{{*}}circle")
        centres = [(float(circle.get("cx")), float(circle.get("cy"))) for circle in circles]
        return {min(spots, key=lambda name: dist(spots[name], centre)) for centre in centres}

    assert spots.keys() == neighbours.keys()
    assert (cells("white"), cells("black")) == ({"c3"}, {"a1", "b2"})
    assert cells("better") == set(answer["best"].split(","))
    assert {candidate["move"] for candidate in answer["candidates"]} <= set(texts(picture))


def test_complexitys_picture_has_each_step_and_both_strategies(tmp_path):
    answer, picture = drawn(tmp_path, MIXED, "--game", "complexity:turns=7")
    assert {"Start", "1. 1R/2D", "6. 2L/2L"} <= set(texts(picture))
    for strategy in answer["strategies"].values():
        assert {entry["move"] for entry in strategy} <= set(texts(picture))


@pytest.mark.parametrize("spec", ["catchup:size=3", "complexity"])
def test_a_finished_game_is_drawn(tmp_path, spec):
    _, picture = drawn(tmp_path, str(random_game(spec, 1)))
    assert any("has won" in text or "game is over" in text for text in texts(picture))


@pytest.mark.parametrize("spec", VARIANTS)
def test_each_destroyed_tank_is_drawn_as_a_wreck(spec):
    for seed in range(15):
        position = random_game(spec, seed)
        wrecks = sum(scene.count('class="wreck"') for scene in scenes(position))
        assert wrecks == 4 - sum(position.tanks_left)


def test_a_picture_that_cannot_be_made_is_refused(tmp_path):
    command = ("analyze", "position", "--picture")
    assert "draws SVG" in refusal(*command, tmp_path / "board.png")
    assert "one position" in refusal(*command, tmp_path / "a.svg", "--file", "-", input="e5\ne5\n")
    assert not list(tmp_path.iterdir())
