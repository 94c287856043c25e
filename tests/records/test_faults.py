"""Files that are easy to misread give the right game, or a message that names the cause."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from solver.core.errors import BadInput
from solver.games.registry import GameSpec
from solver.records.pgn import write_pgn
from solver.records.reading import read_file, read_games
from solver.records.selection import played_by
from tests.commands import output
from tests.commands import refusal as command_refusal
from tests.records.reading import clean, names, record_of, records_in, refusal, spec, tree

FAULTS = Path(__file__).parent / "faults"
STANDARD_TERMINATIONS = {"abandoned", "normal", "rules infraction", "time forfeit"}


def text_of(name):
    return (FAULTS / name).read_text(encoding="utf-8")


def tags(record):
    return dict(re.findall(r'^\[(\S+) "(.*)"\]$', write_pgn(record), re.MULTILINE))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (text_of("unclosed-brace.txt"), "line 2: a { is never closed"),
        ("e5 {good c4,g4 d6 {bad} a1", "a { is never closed"),
        ("1U@1/1D@1 {good\n2L@2/2R@1 {bad}", "line 1: a { is never closed"),
        (text_of("unquoted.csv"), "line 2 has more cells than the header"),
        ("date,moves\n2026,e5 c4,g4", "line 2 has more cells than the header"),
        (text_of("unquoted-note.csv"), "line 2: 'g4' may be the rest of a turn"),
        ("moves,white,black,note\ne5 c4, g4 d6,Anna,Ben", "'g4 d6' may be the rest of a turn"),
        ("white,black,moves,note\nLee, Anna,Ben,e5 c4,", "line 2: 'e5 c4' may be the rest"),
        (text_of("foreign-lines.txt"), "no record that solver reads"),
        (text_of("foreign-lines.txt") * 2, "no record that solver reads"),
        ("rules: classic\nMove 1: (3,4)\nMove 2: (4,4)", "no record that solver reads"),
        ("(;GM[1]SZ[19];B[pd];W[dp])", "no record that solver reads"),
        ('<?xml version="1.0"?>\n<game name="catchup"/>', "no record that solver reads"),
    ],
)
def test_what_would_be_misread_is_refused(text, cause):
    assert cause in refusal(text)


def test_a_foreign_file_gets_one_error_and_no_warning():
    message = command_refusal("analyze", "game", FAULTS / "foreign-lines.txt", "--list")
    assert "warning" not in message


def test_a_note_may_start_with_a_cell_where_the_moves_are_clearly_apart():
    for row in ('Anna,Ben,"e5 c4",g4 was better', "Anna;Ben;e5 c4;g4 was better"):
        header = "white,black,moves,note".replace(",", row[4])
        assert clean(f"{header}\n{row}").turns == ("e5", "c4")


def test_the_playground_s_variations_and_comments_are_kept():
    saved = json.loads(text_of("playground-notes.json"))
    assert tree(clean(json.dumps(saved)).root) == "e5 c4,g4$2{too wide} (d4,d5{my idea} a1) d6,f3"
    branches = [{"move": "a1", "nag": "!?", "children": [{"move": "a2"}, {"move": "a3"}]}]
    saved["moveAnnotations"] = [{"textComment": "A test"}]
    for exploration in ([None, None, None, branches], branches):
        record = clean(json.dumps(saved | {"exploration": exploration}))
        assert tree(record.root) == "e5 c4,g4 d6,f3 (d6,f3 a1$5 a2 (a3))"
        assert record.root.comment == "A test"


@pytest.mark.parametrize(
    ("game_id", "size"),
    [("{}#catchup:size-6", 6), ("{}#catchup:", 5), ("{}#catchup", 5), ("catchup#{}", 5)],
)
def test_a_game_s_id_names_its_rules(game_id, size):
    saved = json.loads(text_of("game-id.json"))
    saved["header"]["site"]["gameid"] = game_id.format("0b2f6a3e-1111-4222-8333-444455556666")
    saved["header"] |= {"event": "Spring cup", "round": 2}
    record = clean(json.dumps(saved))
    assert spec(record) == f"catchup:size={size},rules=standard"
    assert record.headers == {"Event": "Spring cup", "Round": "2"}
    assert record.result == "White won by resignation"


def test_an_id_of_another_game_is_skipped():
    assert "1 game of another kind" in refusal(text_of("game-id.json").replace("catchup", "hex"))


def test_an_adjudication_gives_its_cause():
    assert clean(text_of("adjudicated.pgn")).result == "White won on time"


def test_text_that_is_not_unicode_says_how_it_was_read():
    for name in ("cyrillic-1251.txt", "mixed-encoding.pgn"):
        file = read_file(str(FAULTS / name), GameSpec())
        (note,) = file.notes
        assert "read as Windows-1252" in note
    assert [game.players["white"] for game in file.games] == ["José", "René"]


def test_pgn_has_only_the_standard_s_tags_and_loses_none():
    record = record_of(text_of("odd-tags.pgn"))
    written = tags(record)
    assert all(re.fullmatch("[A-Z][A-Za-z0-9_]*", name) for name in written)
    assert (written["Date"], "Größe: x" in written["Note"]) == ("????.??.??", True)
    assert clean(write_pgn(record)).date == "2024-13-45"
    for date, standard in (("2024-2-9", "2024.02.09"), ("2023.02.29", "????.??.??")):
        assert tags(replace(record, date=date))["Date"] == standard


@pytest.mark.parametrize(
    "ending", ["White resigns", "White lost on time", "White forfeits", "draw agreed", "abandoned"]
)
def test_an_ending_is_written_as_the_standard_allows_and_read_back(ending):
    record = clean(f"e5 c4,g4\n{ending}")
    assert tags(record)["Termination"] in STANDARD_TERMINATIONS
    assert clean(write_pgn(record)).result == record.result


def test_an_export_tells_a_crash_from_an_abandoned_game_and_keeps_the_opening(tmp_path):
    (tmp_path / "games.csv").write_text(
        "game_id,game,white,black,winner,reason,moves,opening_turns\n"
        '1,catchup,a,b,black,crash,"e5 c4,g4 d6 a1",2\n'
    )
    record = clean(output("export", tmp_path / "games.csv", "--format", "pgn"))
    assert (record.result, record.opening_turns) == ("Black won by forfeit", 2)


def test_games_on_one_line_each_are_whole_records():
    first, second = records_in(text_of("titled-one-liners.txt"))
    assert (names(first), first.result, second.result) == (
        ("Anna", "Ben"),
        "White won",
        "Black won",
    )
    assert tree(first.root) == "e5 c4,g4{my plan} (d4,f5 c3,g5) d6,f3$2 a1,a2"


def test_a_player_is_found_without_accents_unless_they_tell_two_apart():
    text = text_of("accented-name.pgn")
    assert len(played_by(read_games(text, GameSpec()).games, "zoe")) == 2
    games = read_games(f'{text}[White "Zoe"]\n1. e5 *', GameSpec()).games
    assert [len(played_by(games, name)) for name in ("Zoe", "Zoé")] == [1, 2]
    with pytest.raises(BadInput, match="several players fit"):
        played_by(games, "Zo")
