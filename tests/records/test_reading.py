"""Every way of writing a game down gives the same game, or a message that names the cause."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.core.errors import BadInput
from solver.core.game import Side, Winner
from solver.games.registry import GameSpec
from solver.io.reading import read_text
from solver.records.reading import read_games
from solver.records.selection import Selection, played_by
from tests.records.reading import record_of, records_in, refusal, sample
from tests.review.games import random_game

TURNS = ("e4", "d4,e5", "e6,f4,f5", "d3,d6,f2", "c4,d5", "g3,g5,h3")
LINE = " ".join(TURNS)
ROUNDS = list(zip(TURNS[::2], TURNS[1::2], strict=True))
NUMBERED = list(enumerate(TURNS, 1))
ORDERS = ("1U@1/1D@1", "2L@2/2R@1", "1R@1/1L@3")


def lines(pattern, rows):
    return "".join(pattern.format(*row) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("name", "games"),
    [
        ("record.json", [(5, 31, "Black won")]),
        ("state.json", [(6, 6, "White won by resignation")]),
        ("playground.json", [(6, 6, "No result")]),
        ("table.txt", [(5, 20, "Black won by resignation")]),
        ("typed.txt", [(5, 27, "Black won")]),
        (
            "bulk.json",
            [
                (5, 19, "White won by resignation"),
                (6, 14, "Black won on time"),
                (6, 4, "Drawn by agreement"),
            ],
        ),
    ],
)
def test_the_samples(name, games):
    records = records_in(sample(name))
    assert [(r.positions[0].game.size, len(r.turns), r.result) for r in records] == games
    assert not any(record.notes for record in records)


@pytest.mark.parametrize(
    "text",
    [
        LINE,
        LINE.upper().replace(",", " , "),
        "; ".join(TURNS),
        "; ".join(TURNS).replace(",", " "),
        "\n".join(TURNS),
        "\n\n".join(TURNS).replace(",", " "),
        "Anna v. Bob, round 3 (2026-03-04)\n\n" + LINE,
        "Final: " + " ".join(f"{number}. {turn}" for number, turn in NUMBERED),
        lines("{}) {}", NUMBERED),
        lines("{}.{}", NUMBERED),
        lines("{}\n{}", NUMBERED),
        lines("{}\t{}...", NUMBERED),
        lines("{}. {}", NUMBERED[::-1]),
        lines("{}. {}", NUMBERED).replace(",", " "),
        lines("{}. {}", NUMBERED).translate(str.maketrans("123456,", "۱۲۳۴۵۶،")),
        lines("{}. {}! {{a comment on e5}} # another", NUMBERED),
        lines("{0[0]}. {0[1]}   {1[0]}. {1[1]}", zip(NUMBERED[:3], NUMBERED[3:], strict=True)),
        lines("- {1}", NUMBERED),
        lines("White: {}\nBlack: {}", ROUNDS),
        lines("{}. {} {}", [(number, *pair) for number, pair in enumerate(ROUNDS, 1)]),
        "White\tBlack\n" + lines("{}\t{}", ROUNDS),
        "| White | Black |\n|---|---|\n" + lines("| {} | {} |", ROUNDS),
        "Turn,Move\n" + lines('{},"{}"', NUMBERED),
        f"```\n{LINE}\n```",
        f'[Event "?"]\n[Variant "catchup"]\n\n{LINE} *',
    ],
)
def test_a_typed_game(text):
    record = record_of(text)
    assert (record.turns, record.winner, record.notes) == (TURNS, None, ())


@pytest.mark.parametrize(
    "text",
    [
        " ".join(ORDERS),
        lines("{}. {}", enumerate(ORDERS, 1)).lower(),
        "White\tBlack\n" + "\n".join(ORDERS).replace("/", "\t"),
        "Tanks\n" + ", ".join(ORDERS).replace("/", " / "),
    ],
)
def test_a_typed_game_of_complexity(text):
    assert record_of(text).turns == ORDERS


@pytest.mark.parametrize(
    ("ending", "result"),
    [
        ("resign", "Black won by resignation"),
        ("\nTimeout", "Black won on time"),
        ("; Black resigns.", "White won by resignation"),
        ("\nWhite wins on time", "White won on time"),
        ("1-0", "White won"),
        ("draw", "Drawn by agreement"),
        ("abandoned", "Abandoned"),
    ],
)
def test_the_ending(ending, result):
    record = record_of(f"{LINE} {ending}")
    assert (record.turns, record.result) == (TURNS, result)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["typed.txt", "table.txt", "record.json"])
def test_notepads_encodings_under_any_name(tmp_path, name, encoding):
    path = tmp_path / "game.csv"
    path.write_bytes(sample(name).replace("\n", "\r\n").encode(encoding))
    assert record_of(read_text(str(path))).turns == record_of(sample(name)).turns


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "it is empty"),
        ("Dear diary", "there are no moves"),
        ("e5 xx", "turn 2: 'xx' is not a cell"),
        ("e5 c4,g4 c4", "turn 3: c4 is occupied"),
        ("1. e5 2. c4,g4 4. d6,f3", "turn 3: the move numbers count neither"),
        ("e5; c4,g4; d6 f3", "turn 3: 'd6 f3' stands between semicolons"),
        ("e5 " * 100_000, "a line has at most 200,000 characters"),
        ('{"moves": [["e5",', "it is cut short"),
        ('{"moves": [["e5", 7]]}', "turn 2 is not a move"),
        ('{"moves": [["e5", null], ["a1", "a2"]]}', "turn 2 is missing"),
        ('{"moves": [["e5", "resign"], ["a1"]]}', "after the end of the game"),
        ('{"header": {"game": {"name": "Go"}}, "moves": []}', "skipped 1 game of another kind"),
        ("[" * 1_000_000, "nested too deeply"),
        ('[{"a":' * 500_000, "nested too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_named(text, cause):
    assert cause in refusal(text)


def test_brackets_in_a_name_are_not_nesting():
    record = {"header": {"players": [{"name": '\\"' + "[" * 200}]}, "moves": [["e5"]]}
    assert record_of(json.dumps(record)).turns == ("e5",)


def test_other_rules_that_fit_are_named():
    # White stays ahead without growing, which earns three stones under `lead` alone.
    moves = "e5 a1 e4,e6 a3 i1 c1,c3,c5"
    assert refusal(moves).endswith("legal with `game` catchup:size=5,rules=lead")
    assert len(record_of(moves, "catchup:rules=lead").turns) == 6


def test_the_size_comes_from_the_record_or_its_moves():
    assert "size=6" in refusal(sample("state.json"), "catchup:size=5")
    small = random_game("catchup:size=4", 1)
    record = record_of(" ".join(small.history))
    assert (record.positions[-1], record.winner) == (small, small.winner)
    assert "size=4" in record.notes[0]


@pytest.mark.parametrize("junk", [None, 7, "x", [], {}, [None, [3]], {"name": {}}, 1e400])
def test_a_bad_header_field_never_blocks_the_moves(junk):
    wanted = records_in(sample("bulk.json"))[1].positions[-1]
    for path in (["players"], ["date-end"], ["site"], ["game", "variants"], ["players", 0]):
        holder = record = json.loads(sample("bulk.json"))[2]
        for key in ["header", *path][:-1]:
            holder = holder[key]
        holder[path[-1]] = junk
        assert record_of(json.dumps(record)).positions[-1] == wanted
    assert record_of(json.dumps(record | {"header": junk})).positions[-1] == wanted


def test_the_recorded_winner_is_trusted_over_who_was_to_move():
    header = {"players": [{"result": 1}, {"result": 0}]}
    record = {"header": header, "moves": [["e5", "c4,g4"], ["resign", None]]}
    assert record_of(json.dumps(record)).winner is Winner.WHITE
    state = json.loads(sample("state.json"))
    assert record_of(json.dumps(state | {"winner": [1.0]})).winner is Winner.WHITE


@pytest.mark.parametrize(
    "save",
    [
        lambda games: json.dumps(games, indent=2, ensure_ascii=False).replace("  ", "\xa0"),
        lambda games: "\n".join(map(json.dumps, games)),
        lambda games: json.dumps({"records": games}),
        lambda games: json.dumps(json.dumps(games)),
        lambda games: f"My games\n```json\n{json.dumps(games)}\n```\n",
        lambda games: json.dumps(games).replace("Catchup", "\uff23atchup"),
    ],
)
def test_a_bulk_list_saved_in_other_ways(save):
    text = save(json.loads(sample("bulk.json")))
    assert records_in(text) == records_in(sample("bulk.json"))
    assert read_games(text, GameSpec()).notes == ("skipped 1 game of another kind",)


@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_of_games(separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(
        [
            ["Club night"],
            ["Game_id", "Game", "White", "Black", "Winner", "Reason", "Moves", "Opening_turns"],
            [8, "complexity:pivot=yes", "a", "b", "draw", "crash", " ".join(ORDERS), 0],
            [3, "catchup:size=5,rules=classic", "b", "a", "Black", "time", "e5 c4,g4", "2.0"],
            ["Total"],
        ]
    )
    first, second = records_in(text.getvalue())
    assert (first.number, first.result, first.opening_turns) == (3, "Black won on time", 2)
    assert first.positions[0].game.spec == "catchup:size=5,rules=classic"
    assert (second.number, second.turns, second.players[Side.WHITE]) == (8, ORDERS, "a")


def test_choosing_games():
    entries = read_games(sample("bulk.json"), GameSpec()).games

    def numbers(chosen):
        return [entry.number for entry in chosen]

    for text, wanted in {"2": [2], "2-9": [2, 3], "Last": [3], "all": [1, 2, 3]}.items():
        assert numbers(Selection.read(text).of(entries)) == wanted
    assert numbers(played_by(entries, "player 1")) == [1, 3]
    assert numbers(played_by(entries, "بازيكن")) == [2]  # As an Arabic keyboard types it.
    with pytest.raises(BadInput, match="the games are 1 to 3"):
        Selection.read("4").of(entries)
    with pytest.raises(BadInput, match="several players fit"):
        played_by(entries, "play")


PIECES = [*TURNS, *ORDERS, *'\n\t ,;.:/"[]{}()|#', "1.", "2", "resign", "white", "moves", "game"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join))
def test_any_text_gives_legal_games_or_one_line(text):
    try:
        message = "".join(record.result for record in records_in(text))
    except BadInput as error:
        message = str(error)
    assert len(message.splitlines()) == 1
