"""Names, rules and positions are taken from headers and titles, or else quoted in a message."""

import pytest

from tests.records.reading import (
    BOARD,
    NUMBERED,
    TANKS,
    THREE,
    clean,
    names,
    record_of,
    refusal,
    reports,
    sample,
    spec,
)


@pytest.mark.parametrize(
    ("name", "players", "turns", "rules"),
    [
        ("size6-ignored.txt", ("White", "Black"), 3, "size=6,rules=standard"),
        ("rules-line-ignored.txt", ("White", "Black"), 3, "size=6,rules=classic"),
        ("names-become-moves.txt", ("A1", "B2"), 2, "size=5,rules=standard"),
        ("red-names.txt", ("Anna", "Bob"), 3, "size=5,rules=standard"),
        ("name-v1.txt", ("v1", "v2"), 3, "size=5,rules=standard"),
        ("table-name.txt", ("Anna", "k2"), 3, "size=5,rules=standard"),
        ("red-blue-labels.txt", ("White", "Black"), 3, "size=5,rules=standard"),
        ("tags-on-one-line.pgn", ("Ann", "Bob"), 4, "size=6,rules=classic"),
    ],
)
def test_the_samples(name, players, turns, rules):
    record = clean(sample(name))
    assert (names(record), len(record.turns), spec(record)) == (players, turns, f"catchup:{rules}")


SIZE_6 = [
    "size: 6",
    "Size 6",
    "size=6",
    "SIZE : 6",
    "Board size: 6",
    "Board Size - 6",
    "boardsize 6",
    "Base: 6",
    "Size\t6",
    "size,6",
    '"Size","6"',
    "**Size:** 6",
    "- size: 6",
    "size: 6 # the larger board",
    "Size: ۶",
    "game: catchup:size=6",
    "game: Catchup (size 6)",
    "Game: Catchup, size 6",
    "catchup:size=6",
    "hexhex 6",
    "Catchup size 6",
    "Club game, size 6",
    "Variant: Larger board (base 6)",
    "Variants: size-6",
    "Size: 6x6",
    "Board: size 6",
    '[Size "6"]',
    '[BoardSize "6"]',
    '[variant "catchup:size=6"]',
    "Played on size 6",
    '[Game "Catchup"] [Variant "size=6"]',
    "White: Anna  Size: 6",
    "Size: base 6",
    '"size: 6",,',
]


@pytest.mark.parametrize("header", [*SIZE_6, "game catchup:size=6"])
def test_a_size(header):
    for text in (f"{header}\n{THREE}", f"{header}\n\n{NUMBERED}"):
        assert spec(clean(text)) == "catchup:size=6,rules=standard"


@pytest.mark.parametrize(
    "header",
    [
        *("Rules: classic\nSize: 6", "Size: 6, Rules: Classic", "size=6 rules=classic"),
        *("Catchup, size 6, classic rules", "game: catchup size=6 rules=classic"),
        *("Catchup size 6 classic", "Variant: classic\nsize 6", "Ruleset: classic; size: 6"),
        *("game: catchup:size=6\nrules: classic", "Rules: classic rules, size 6"),
        *('[Rules "classic"][Size "6"]', "Classic rules\nSize 6", "size: 6 classic"),
    ],
)
def test_size_and_rules(header):
    assert spec(clean(f"{header}\n{THREE}")) == "catchup:size=6,rules=classic"


@pytest.mark.parametrize(
    "header",
    [
        "game: complexity:pivot=yes,walls=b2+c3,turns=9",
        'game: complexity:pivot=yes,walls="b2+c3",turns=9',
        "game: complexity pivot=yes walls=b2+c3 turns=9",
        "Pivot: yes\nWalls: b2+c3\nTurn limit: 9\nBoard: 4x4",
        "Rules: pivot=yes, walls=b2+c3, turns=9",
        "Complexity, 4x4, pivot=yes, walls=b2+c3, turns=9",
        '[Variant "complexity"]\n[Pivot "yes"]\n[Walls "b2+c3"]\n[Turns "9"]',
    ],
)
def test_the_rules_of_complexity(header):
    game = clean(f"{header}\n{TANKS}").root.position.game
    assert (game.pivot, game.walls, game.turns) == ("yes", "b2+c3", 9)


def test_a_count_of_turns_is_no_limit():
    assert clean(f"Turns: 3\n{TANKS}").winner is None
    assert clean(f"turns=3\n{TANKS}").result == "Drawn"
    assert len(clean(f"Turns: 3\n{THREE}").turns) == 3


def test_rules_below_the_moves_count_too():
    assert "size=6" in spec(clean(f"{NUMBERED}\nSize: 6"))


@pytest.mark.parametrize(
    "header",
    [
        *(
            "Komi: 2",
            "Handicap: two stones",
            '[Handicap "2"]',
            "Board: 6",
            "Larger board",
            "Room: A1",
        ),
        *("Spring Classic", "pivot: yes", "game: Hex", '[Variant "chess"]', "Black moves first"),
        *("91 cells", "size: big", "size: 9", "rules: clasic", "game: catchup:sise=6", "Größe: 6"),
        *("game: catchpu:size=6", "size six", "# size 6", "Catchup 6", "White Anna", '[SetUp "1"]'),
        *("Opened with e5", "Turns: 12", '[PlyCount "12"]', '[FEN "8/8 w"]', "position: somewhere"),
        *("Catchup (6)", "Variant: Larger board", "Event: size 6 cup", "Starting player: Black"),
        *("Black\tWhite", "swap rule", "komi=2", "Size: 6 or 7", "Size:", "Winner:"),
    ],
)
def test_a_header_that_cannot_be_placed_is_reported(header):
    message = reports(f"Club night\n{header}\n{THREE}")
    assert "line 2: " in message
    assert header.lstrip("# ").replace("\t", "\\t") in message


def test_headers_must_agree():
    assert "already has size=5" in refusal(f"game: catchup:size=5\nsize: 6\n{THREE}")
    assert "contradicts 'white: Anna'" in refusal(f"white: Anna\nred: Ben\n{THREE}")
    assert "size=6" in refusal(f"Size 6\n{THREE}", "catchup:size=5")
    assert "size=5" in refusal(f"size: 6\nposition: {BOARD} w 2\nd6")


@pytest.mark.parametrize(
    "heading",
    [
        *("white: Anna\nblack: Ben", "Black: Ben\nWhite: Anna", "White: Anna, Black: Ben"),
        *("White = Anna\nBlack = Ben", "White - Anna\nBlack - Ben", "White\tAnna\nBlack\tBen"),
        *("Player 1: Anna\nPlayer 2: Ben", "First player: Anna\nSecond player: Ben"),
        *("Red: Anna   Blue: Ben", "**White:** Anna\n**Black:** Ben", "W: Anna\nB: Ben"),
        *("White (red): Anna\nBlack (blue): Ben", "White,Anna,\nBlack,Ben,", "Anna vs Ben"),
        *("Anna v. Ben, round 3", "Final: Anna vs. Ben", "Ben (Black) vs Anna (White)"),
        *("Players: Anna vs Ben", "White: Anna vs Black: Ben", "White;Anna\nBlack;Ben"),
        *('[white "Anna"]\n[black "Ben"]', "[White \u201cAnna\u201d] [Black 'Ben']"),
        *('[Red "Anna"]\n[Blue "Ben"]', "Ben vs Anna\nwhite: Anna\nblack: Ben"),
        "| White | Anna |\n| Black | Ben |",
    ],
)
def test_names(heading):
    for moves in (THREE, NUMBERED):
        record = clean(f"{heading}\n{moves}")
        assert (names(record), len(record.turns)) == (("Anna", "Ben"), 3)


@pytest.mark.parametrize(
    "name",
    [
        *(
            "A1",
            "e5",
            "k2",
            "v1",
            "R2D2",
            "C3PO",
            "A1 Bot",
            "5e",
            "Draw",
            "Time",
            "Resign",
            "1U@1x",
        ),
        *("1-0", "007", "O'Neil (1500)", "mcts:nodes=10,name=x", "a{b", "x #1", "Blue", "بازیکن"),
    ],
)
@pytest.mark.parametrize("moves", [THREE, NUMBERED, "e5\nc4,g4\nd6,f3"])
def test_a_name_may_look_like_anything(name, moves):
    for white, black in ((name, "Ben"), ("Anna", name), (name, "b2")):
        record = clean(f"white: {white}\nblack: {black}\n{moves}")
        assert (names(record), " ".join(record.turns)) == ((white, black), THREE)


@pytest.mark.parametrize("players", [("k2", "Anna"), ("a1", "b2"), ("Anna Lee", "R2D2")])
def test_names_above_abstract_plays_table(players):
    record = clean("Moves\n{}\n{}\n1\t\ne5\n2\t\nc4,g4\n3\t\n".format(*players))
    assert (names(record), record.turns) == (players, ("e5", "c4,g4"))


def test_cells_in_a_title_may_be_names():
    assert names(clean(f"A1 vs B2\n{THREE}")) == ("A1", "B2")


def test_names_that_look_like_cells_above_labelled_moves():
    moves = "White: e5\nBlack: c4,g4\nWhite: d6,f3"
    assert names(clean(f"white: Anna\nblack: B2\n{moves}")) == ("Anna", "B2")
    assert names(clean(f"white: A1\nblack: B2\ndate: 2026\n{moves}")) == ("A1", "B2")
    assert clean("White: e5\nBlack: c4").turns == ("e5", "c4")


@pytest.mark.parametrize(
    "text",
    [
        sample("fen-tag.pgn"),
        f'[white "Ann"]\n[black "Bob"]\n[fen "{BOARD} w 2"]\n\n7. d6 d3,f6 8. c3,g5',
        f"FEN: {BOARD} w 2\nd6 d3,f6 c3,g5",
        f"Start: {BOARD} w 2\nd6 d3,f6 c3,g5",
        f"A puzzle\n{BOARD} w 2\n1. d6\n2. d3,f6\n3. c3,g5",
        f"{BOARD} w 2 d6 d3,f6 c3,g5",
        f"position fen {BOARD} w 2 moves d6 d3,f6 c3,g5",
    ],
)
def test_a_game_from_a_position(text):
    record = clean(text)
    assert (str(record.root.position), record.turns) == (f"{BOARD} w 2", ("d6", "d3,f6", "c3,g5"))


@pytest.mark.parametrize("moves", ["1... d6 2. d3,f6 c3,g5", "1. d6 d3,f6 2. c3,g5"])
def test_black_may_move_first_in_a_position(moves):
    assert clean(f'[FEN "{BOARD} b 2"]\n{moves}').turns == ("d6", "d3,f6", "c3,g5")


def test_a_position_of_complexity():
    for text in ('[FEN "1U/1D"]\n2. 2L@2/2R@1', "1U/1D\n2L@2/2R@1", "position: 1U/1D 2L@2/2R@1"):
        assert str(clean(text).positions[-1]) == "1U,2L/2R,1D"


def test_other_headers_are_kept():
    record = clean(f'[Event "Club night"]\n[WhiteElo "1500"]\n[Date "2026.03.??"]\n{THREE}')
    assert (record.headers, record.date) == ({"Event": "Club night", "WhiteElo": "1500"}, "2026.03")
    assert record_of(f"Komi: 2\n{THREE}").headers == {"Komi": "2"}
