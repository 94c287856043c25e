"""A result is read in any usual wording and place, or else it is quoted in a message."""

import pytest

from solver.core.game import Winner
from tests.records.reading import (
    NUMBERED,
    TANKS,
    THREE,
    clean,
    names,
    record_of,
    refusal,
    reports,
    sample,
)

PLAYERS = "white: Anna Lee\nblack: Ben\n"
# After three turns Black is to move, so a reader that blames the mover gets these wrong.
WORDINGS = {
    "Black won": "0-1|0 - 1|0:1|0\u20131|Black wins|BLACK WON!|Blue wins.|Winner: Black|Ben wins"
    "|Winner - Ben|Win for Black|Won by Black|White lost|Anna loses|Lee lost|Ben beat Anna"
    "|Player 2 wins|second player won|Black wins by 3 points|Black wins 23-19|B+3|Loser: White"
    "|Black is the winner|White lost to Black|Anna vs Ben 0-1|White 0-1 Black|0-1 Black wins",
    "Black won by resignation": "White resigns|White: resign|white resigned|Red resigns|B+R"
    "|Black by resignation|Black wins by resignation|Anna resigns|Anna: resigns|Anna gave up"
    "|White resignation|resignation by White|Resigned: White|0-1 (resignation)|0-1 {White resigns}"
    "|White resigns, Black wins|Black wins (White resigned)|Black wins by White's resignation"
    "|White resigns 0-1"
    "|White resigned on move 4|Black+Resign"
    "|Ben beat Anna by resignation|White concedes|Player 1 resigned"
    "|(White resigns)|{White resigned}|Winner: Black (resignation)|resign 0-1",
    "Black won on time": "Black wins on time|Black on time|White lost on time|White timed out"
    "|White ran out of time|White: timeout|White flagged|B+T|0-1 (time)|White forfeits on time"
    "|Anna loses on time|{White loses on time} 0-1|timeout White",
    "Black won by forfeit": "White forfeits|Black wins by forfeit",
    "White won by resignation": "resign|Resigns.|Black resigns|Blue: resign|W+R|resignation",
    "White won": "1-0|Red wins|White wins",
    "Drawn": "1/2-1/2|½-½|0.5-0.5|0,5:0,5",
    "Drawn by agreement": "draw|Draw agreed|drawn by agreement|½-½ (draw)",
    "Abandoned": "abandoned|Game aborted",
    "No result": "*|unfinished|in progress",
}
CASES = [(text, result) for result, texts in WORDINGS.items() for text in texts.split("|")]


@pytest.mark.parametrize(("text", "result"), CASES)
def test_a_result_in_each_place(text, result):
    forms = [f"{THREE} {text}", f"{THREE}\n{text}\n", f"{NUMBERED}\n{text}", f"{NUMBERED}4. {text}"]
    if text[0] not in "({":
        forms += [f"Result: {text}\n{NUMBERED}", f"{THREE}\nresult: {text}"]
        forms += [f'[Result "{text}"]\n{THREE}']
    for form in forms:
        record = clean(PLAYERS + form)
        assert (len(record.turns), record.result) == (3, result), form
        assert names(record) == ("Anna Lee", "Ben")


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (sample("white-resign.txt"), "Black won by resignation"),
        (sample("black-by-resignation.txt"), "Black won by resignation"),
        (sample("result-black.txt"), "Black won"),
        (sample("red-resigns.txt"), "Black won by resignation"),
        (f"result: Black (time)\n{THREE}", "Black won on time"),
        (f"Game winner: B\n{THREE}", "Black won"),
        (f'{THREE}\n[Result "0-1"]', "Black won"),
        (f"Result = blue\n{THREE}", "Black won"),
        (f"Result\tBlack, by resignation\n{THREE}", "Black won by resignation"),
        (f"winner: Ben\n{PLAYERS}{THREE}", "Black won"),
        (f"{THREE}\nwinner: Ben\n{PLAYERS}", "Black won"),
        (f"winner: black\nreason: resignation\n{THREE}", "Black won by resignation"),
        (f"winner: none\n{THREE}", "No result"),
        (f"winner: draw\n{THREE}", "Drawn"),
        (f"result: 0-1\n{THREE} resign", "Black won by resignation"),
        (f"Anna vs Ben\n{THREE}\nAnna resigns", "Black won by resignation"),
        (f"Anna vs Ben, 0-1\n{THREE}", "Black won"),
        (f"Anna - Ben 0-1\n{THREE}", "Black won"),
        (f"Club night (Black won)\n{THREE}", "Black won"),
        (f"Black wins\n{THREE}", "Black won"),
        (f"white: Blue\nblack: Red\n{THREE} Red wins", "Black won"),
        (f"white: A1\nblack: B2\n{THREE} A1 resigns", "Black won by resignation"),
        (f"white: v1\nblack: v2\n{THREE}\nv2 wins", "Black won"),
        ("White: e5\nBlack: c4,g4\nWhite: d6,f3\nWhite: resign", "Black won by resignation"),
        ("4. resign\n3. d6,f3\n2. c4,g4\n1. e5", "White won by resignation"),
        ("1. e5\t3. d6,f3\n2. c4,g4\t4. resign", "White won by resignation"),
        (f'[Result "0-1"]\n[Termination "time forfeit"]\n{THREE} 0-1', "Black won on time"),
        (f'[Termination "Ben won by resignation"][Black "Ben"]{THREE}', "Black won by resignation"),
        ("e5 {White wins} c4,g4 d6,f3", "No result"),
        (f"{TANKS} White resigns", "Black won by resignation"),
        (f"{TANKS} resign", "Resigned"),
    ],
)
def test_a_result_in_its_context(text, result):
    record = clean(text)
    assert (len(record.turns), record.result) == (3, result)


@pytest.mark.parametrize(
    "text",
    [
        *("Black triumphs", "White did not resign", "Zoe wins", "23-19", "draw offered", "I won"),
        *("Black wins 1-0", "White wins, Black wins", "Schwarz gewinnt", "wins", "2-0", "0-0"),
        *("Resignation, Black", "Ben vs Anna 1-0", "White was beaten", "White wins or resigns"),
    ],
)
def test_an_unclear_result_is_quoted(text):
    for form in (f"{THREE} {text}", f"{NUMBERED}{text}", f"result: {text}\n{THREE}"):
        message = reports(PLAYERS + form)
        assert text.split(",")[0] in message, form
        assert "line " in message
    assert record_of(f"{PLAYERS}result: {text}\n{THREE}").winner is None


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        (f"The game that I won\n{THREE}", "The game that I won"),
        (f"Match score: 1-0\n{THREE}", "1-0"),
        (f"{THREE}\nBlack", "Black"),
        (f"{THREE}\nWhite:\nresign", "White:"),
        (f"Note: Black won\n{THREE}", "Note: Black won"),
        (f"{THREE}\nWhite: 1\nBlack: 0", "White: 1"),
        (f"{THREE} {{and then I resigned}}", "and then I resigned"),
        (f"{THREE} {{White resigns}} 1-0", "White resigns"),
        (f"{NUMBERED.strip()} Black triumphs", "Black triumphs"),
    ],
)
def test_what_may_be_a_result_gets_a_warning(text, quote):
    record = record_of(text)
    assert record.winner is not Winner.BLACK
    assert quote in record.notes[0]


def test_results_must_agree():
    assert "contradicts" in refusal(f"result: 1-0\n{THREE} White resigns")
    assert "contradicts" in refusal(f'[Result "1-0"]\n{THREE} 0-1')
    assert "line 3: '3. d6,f3' comes after" in refusal("1. e5\n2. c4,g4 resign\n3. d6,f3")
