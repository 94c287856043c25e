"""Each game of a file gets its own moves, headers and result, and no two are joined."""

import pytest

from solver.games.registry import GameSpec
from solver.records.reading import read_games
from tests.records.reading import (
    BOARD,
    NUMBERED,
    TANKS,
    THREE,
    clean,
    names,
    record_of,
    records_in,
    sample,
    spec,
)

OTHER = "a1 a2,a3 i1,i2"  # It could also go on from THREE.
OTHER_NUMBERED = "1. a1\n2. a2,a3\n3. i1,i2\n"
AGAIN = "e5 d4,f5 c3,g5"


def moves(records):
    return [" ".join(record.turns) for record in records]


def test_the_samples():
    first, second = records_in(sample("two-games.txt"))
    assert (names(first), first.result, first.turns) == (
        ("Anna", "Ben"),
        "White won",
        ("e5", "c4,g4"),
    )
    assert (names(second), second.result, second.turns) == (
        ("Cy", "Di"),
        "Black won",
        ("a1", "a2,a3"),
    )
    records = records_in(sample("game-a-line.txt"))
    assert moves(records) == [f"{THREE} d3,f6", AGAIN, "d4 e5,g3 b2,f6"]
    assert not any(record.notes for record in [first, second, *records])


@pytest.mark.parametrize(
    "text",
    [
        NUMBERED + OTHER_NUMBERED,
        f"{NUMBERED}\n{OTHER_NUMBERED}",
        f"{THREE}\n{OTHER_NUMBERED}",
        f"{NUMBERED}\n{OTHER}",
        "1. e5 c4,g4 2. d6,f3\n1. a1 a2,a3 2. i1,i2",
        f"Game 1\n{THREE}\nGame 2\n{OTHER}",
        f"Game 1: {THREE}\nGame 2: {OTHER}",
        f"First: {THREE}\nSecond: {OTHER}",
        f"Monday\n{THREE}\n\nTuesday\n{OTHER}",
        f"Anna vs Ben\n{THREE}\nCy vs Di\n{OTHER}",
        f"date: 2026-03-03\n{THREE}\ndate: 2026-03-04\n{OTHER}",
        f"{THREE} *\n{OTHER} *",
        f"{THREE} * {OTHER} *",
        f"{THREE}\nunfinished\n{OTHER}",
        f'[White "A"]\n{THREE}\n[White "B"]\n{OTHER}',
        f'[White "A"] {THREE} * [White "B"] {OTHER} *',
        f'[White "A"] {THREE} [White "B"] {OTHER}',
        f"startpos moves {THREE}\nstartpos moves {OTHER}",
        "A\nB\n1\t\ne5\n2\t\nc4,g4\n3\t\nd6,f3\n4\t\n\nk2\nD\n1\t\na1\n2\t\na2,a3\n3\t\ni1,i2".replace(
            "A", "Al"
        )
        .replace("B", "Bo")
        .replace("D", "Di"),
    ],
)
def test_two_games(text):
    records = records_in(text)
    assert (moves(records), [record.notes for record in records]) == ([THREE, OTHER], [(), ()])


@pytest.mark.parametrize(
    "form",
    [
        *("{}\n{}", "{}\n\n{}", "{}\n---\n{}", '"{}"\n"{}"', "- {}\n- {}"),
        *("My games\n{}\n# the second\n{}", "white: Anna\n{}\n{}"),
    ],
)
def test_lines_and_paragraphs_part_games(form):
    records = records_in(form.format(THREE, AGAIN))
    assert (moves(records), [record.notes for record in records]) == ([THREE, AGAIN], [(), ()])


def test_paragraphs_of_any_layout():
    for part in ("\n", "; ", "\t"):
        text = "\n\n".join(game.replace(" ", part) for game in (THREE, AGAIN, THREE))
        assert moves(records_in(text)) == [THREE, AGAIN, THREE]
    assert moves(records_in("e5\nc4 g4\nd6 f3\n\ne5\nd4 f5\nc3 g5")) == [THREE, AGAIN]
    assert moves(records_in(f"{THREE}\n{TANKS}")) == [THREE, TANKS]
    assert moves(records_in("e5 c4,g4\nd6,f3\n\ne5 d4,f5\nc3,g5")) == [THREE, AGAIN]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (f"{THREE}\n{OTHER}", [THREE, OTHER]),
        (f"{THREE}\n\n{OTHER}", [THREE, OTHER]),
        (f"{TANKS[:19]}\n{TANKS[:19]}", [TANKS[:19]] * 2),
        ("e5 c4,g4\na1 a2,a3", ["e5 c4,g4 a1 a2,a3"]),
        (f"result: 1-0\n{THREE}\n{OTHER}", [f"{THREE} {OTHER}"]),
        (f"e5 c4,g4\n\nd6,f3\n\n{OTHER}", [f"{THREE} {OTHER}"]),
    ],
)
def test_lines_that_may_be_one_game_or_several_get_a_warning(text, wanted):
    records = records_in(text)
    assert moves(records) == wanted
    assert "line " in records[0].notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "White\tBlack\ne5\tc4\nd6\tf3",
        "1. e5 c4\n2. d6 f3",
        "e5\nc4\nd6\nf3",
        "e5\n\nc4\n\nd6\n\nf3",
    ],
)
def test_single_stones_may_be_one_game(text):
    assert clean(text).turns == ("e5", "c4", "d6", "f3")


@pytest.mark.parametrize(
    "form",
    [
        "result: 0-1\n{}\nresult: 1-0\n{}",
        "result: 0-1\n{}\n\nresult: 1-0\n{}",
        "{}\nresult: 0-1\n\n{}\nresult: 1-0",
        "{}\nresult: 0-1\n{}\nresult: 1-0",
        "{}\n\nresult: 0-1\n\n{}\n\nresult: 1-0",
        "white: A\n{}\nwinner: Black\nwhite: B\n{}\nwinner: White",
        "{} 0-1\n{} 1-0",
        "{}\n\nBlack wins\nGame 2\n{}\n\nWhite wins",
        "Anna vs Ben\n{}\nBen won\n\nBen vs Anna\n{}\nBen won",
        "Anna vs Ben 0-1\n{}\n\nCy vs Di 1-0\n{}",
        "Anna vs Ben 0-1\n{}\nBen vs Anna 1-0\n{}",
        "{}\n(Black wins)\n\n{}\n(White wins)",
        "{} {{Black wins}}\n{} {{White wins}}",
        '[Result "0-1"]\n\n{} 0-1\n\n{{Next}}\n[Result "1-0"]\n\n{} 1-0',
    ],
)
def test_each_result_goes_to_its_game(form):
    for games in ((THREE, AGAIN), (NUMBERED.strip(), OTHER_NUMBERED.strip())):
        records = records_in(form.format(*games))
        assert [(r.result, len(r.turns)) for r in records] == [("Black won", 3), ("White won", 3)]


@pytest.mark.parametrize(
    ("form", "sizes", "warns"),
    [
        ("size: 6\n{}\n{}", "66", False),
        ("size: 6\n{} 1-0\n\n{} 0-1", "66", False),
        ("size: 6\nGame 1: {}\nGame 2: {}", "66", False),
        ("size: 6\n\nwhite: A\n{}\n\nwhite: B\n{}", "66", False),
        ("size: 6\n{}\n\nsize: 7\n{}", "67", False),
        ("{}\n\nsize: 7\n{}", "57", False),
        ("{}\nsize: 6\n\n{}\nsize: 7", "67", False),
        ("white: A\nsize: 6\n{}\n\nwhite: B\n{}", "65", True),
        ('[Size "6"]\n{}\n[White "B"]\n{}', "65", False),
    ],
)
def test_which_games_a_rule_holds_for(form, sizes, warns):
    records = records_in(form.format(THREE, AGAIN))
    assert "".join(spec(record)[13] for record in records) == sizes
    assert any(record.notes for record in records) == warns


def test_each_game_has_its_own_position():
    first, second = records_in(f"{BOARD} w 2\nd6 a1\n\n{BOARD} b 2\nd6")
    assert [str(r.root.position)[-3:] for r in (first, second)] == ["w 2", "b 2"]


def test_a_pgn_game_may_have_no_moves():
    for end in ("0-1", ""):
        first, second = records_in(f'[White "A"]\n[Result "0-1"]\n\n{end}\n\n[White "B"]\n{THREE}')
        assert (first.turns, first.result, names(second)[0]) == ((), "Black won", "B")
    assert record_of('[White "A"]\n*').turns == ()


@pytest.mark.parametrize("broken", ["1. e5 {oops", "1. e5 (d4", "1. e5 e5", "1. e5 what 2. a1"])
def test_a_broken_game_leaves_the_others_whole(broken):
    game = '[Event "?"]\n[White "A"]\n\n{} *\n\n'
    text = game.format(THREE) + game.format(broken) + game.format(f"{OTHER} {{fine}}")
    entries = read_games(text, GameSpec()).games
    assert [entry.is_legal(GameSpec()) for entry in entries] == [True, False, True]


def test_a_long_list_of_games():
    lines = [THREE, AGAIN, OTHER] * 400
    lines[700] = "e5,e6 a1"
    for separator in ("\n", "\n\n"):
        entries = read_games(separator.join(lines), GameSpec()).games
        assert [" ".join(entry.turns) for entry in entries] == lines


@pytest.mark.parametrize(
    "text",
    [
        f'White,Black,Result,Size,Moves\nAnna,Ben,0-1,6,"{THREE}"\nCy,Di,,5,"1. e5 2. a1 1-0"',
        f"My games\nmoves;white;black;winner;size\n{THREE};Anna;Ben;Ben;6\ne5 a1;Cy;Di;Cy;\nTotal",
        f'[{{"white": "Anna", "black": "Ben", "size": 6, "result": "0-1", "moves": "{THREE}"}},'
        '{"white": "Cy", "black": "Di", "winner": "white", "moves": ["e5", "a1"]}]',
    ],
)
def test_a_table_made_by_hand(text):
    assert [(names(r), r.result, len(r.turns), spec(r)[13], r.notes) for r in records_in(text)] == [
        (("Anna", "Ben"), "Black won", 3, "6", ()),
        (("Cy", "Di"), "White won", 2, "5", ()),
    ]


def test_a_bad_cell_spoils_only_its_own_row():
    text = f'white,black,size,moves\nA,B,six,"{THREE}"\nC,D,6.0,"{THREE}"'
    broken, whole = read_games(text, GameSpec()).games
    assert "line 2: 'size: six'" in broken.fault
    assert spec(whole.replay(GameSpec())) == "catchup:size=6,rules=standard"


def test_a_tournaments_table_that_was_added_to_by_hand():
    header = "game_id,game,white,black,winner,reason,moves,pair_id"
    (record,) = records_in(f'{header}\n7,catchup,Anna,Ben,Ben,resignation,"{THREE}",4')
    assert (record.number, record.result, record.notes) == (7, "Black won by resignation", ())
