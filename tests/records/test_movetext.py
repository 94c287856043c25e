"""Turns, comments, annotations and variations, as people type them and as PGN has them."""

import re

import pytest

from solver.records.text.tokens import Source
from tests.records.reading import (
    NUMBERED,
    TANKS,
    THREE,
    clean,
    record_of,
    refusal,
    sample,
    tree,
)

TAG = '[Event "?"]\n'


@pytest.mark.parametrize(
    "text",
    [
        *(
            "e5, c4,g4, d6,f3",
            "e5,\nc4,g4,\nd6,f3,",
            "1. e5, 2. c4,g4, 3. d6,f3",
            "e5 c4,\ng4 d6,f3",
        ),
        *("e5 - c4,g4 - d6,f3", "e5 -> c4,g4 -> d6,f3", "(1) e5 (2) c4,g4 (3) d6,f3", f'"{THREE}"'),
        *("1: e5 2: c4,g4 3: d6,f3", "1 - e5\n2 - c4,g4\n3 - d6,f3", "1.e5 1...c4,g4 2.d6,f3"),
        *("Turn 1: e5\nTurn 2: c4,g4\nTurn 3: d6,f3", "1,e5\n2,c4,g4\n3,d6,f3", f"Moves: {THREE}."),
        *(
            'White,Black\ne5,"c4,g4"\n"d6,f3",',
            "1;e5;c4,g4\n2;d6,f3;\n;;",
            f"startpos moves {THREE}",
        ),
        *("1.0,e5\n2.0,c4,g4\n3.0,d6,f3", 'Moves,Time\ne5,\n"c4,g4",\n"d6,f3",'),
        *("1. e5 ; 2. c4,g4 (fine)\n3. d6,f3", "1\te5,\n2\tc4,g4,\n3\td6,f3,", f"{THREE}, resign"),
        *(f"{TAG}1. e5\n2. c4 g4\n3. d6 f3", f"{TAG}Turn 1: e5; Turn 2: c4,g4; Turn 3: d6,f3"),
        *("W e5\nB c4,g4\nW d6,f3", "1. White: e5 Black: c4,g4\n2. White: d6,f3 Black:"),
        *("White: e5 Black: c4 g4\nWhite: d6 f3", "1. White e5\n1. Black c4,g4\n2. White d6,f3"),
        *("1\tWhite\te5\n2\tBlack\tc4,g4\n3\tWhite\td6,f3", "1.\te5\tc4 g4\n2.\td6 f3"),
        *("Player 1: e5\nPlayer 2: c4,g4\nPlayer 1: d6,f3", f"2026\n{THREE}", f"3 March\n{THREE}"),
        *(f"3.3.2026 19:30\n{NUMBERED}", f"1. Runde\n{NUMBERED}", f"Round 1:\n{NUMBERED}4."),
        *(f"Fun night (club\n{THREE}", f"https://example.org/a/b\n{THREE}", f"Game #3\n{THREE}"),
        *(f"U12 final\n{NUMBERED}", "**1.** e5 **2.** c4,g4 **3.** d6,f3", "e5 c4,g4\nd6,f3"),
        *(
            "1. e5 c4,g4 2.\nd6,f3",
            "1. e5 ... c4,g4 2. d6,f3 ...",
            "\u200f1. e5\u200f 2. c4، g4 3. d6,f3",
        ),
        *(f"{TAG}e5 c4,g4 2. d6,f3", f"{TAG}1 e5 c4,g4 d6,f3*", f"{TAG}e5; c4,g4; d6,f3"),
        *(f"{TAG}% an escaped line, e6\n{THREE}", f'[ Event\t"a \\"b\\" ]" ]{THREE}'),
    ],
)
def test_a_layout(text):
    assert " ".join(clean(text).turns) == THREE


@pytest.mark.parametrize(
    "text",
    [
        TANKS.replace("/", " "),
        TANKS.replace(" ", ","),
        TANKS.replace("@", " @ "),
        "1.1U@1/1D@1 2.2L@2/2R@1 3.1R@1/1L@3",
        "White: 1U@1\nBlack: 1D@1\nWhite: 2L@2\nBlack: 2R@1\nBlack: 1L@3\nWhite: 1R@1",
        "1. White: 1U@1 / Black: 1D@1\n2. White: 2L@2 / Black: 2R@1\n3. White: 1R@1 / Black: 1L@3",
        "Turn,White,Black\n1,1U@1,1D@1\n2,2L@2,2R@1\n3,1R@1,1L@3",
        "1. 1U@1! {bold} 1D@1 2. 2L@2 2R@1 3. 1R@1 1L@3",
        "1. 1U@1?/1D@1 2. 2L@2/2R@1 3. 1R@1/1L@3",
    ],
)
def test_a_layout_of_complexity(text):
    assert " ".join(clean(text).turns) == TANKS


def test_players_names_do_not_label_moves():
    for text in ("Anna: e5\nBen: c4,g4", "white: Anna\nblack: Ben\n1. Anna: e5\n2. Ben: c4"):
        assert re.search("'(Anna|Ben):?' is not", refusal(text))


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (sample("variation.pgn"), "e5 c4,g4 d6,f3 d3,f6 (e4,e6) c3,g5 d4,f5"),
        (sample("glyph.pgn"), "e5 c4,g4 d6,f3 d3,f6$4$16 c3,g5 d4,f5"),
        (sample("table-variations.txt"), "e5 c4,g4 d6,f3 (d5,f4)"),
        ("1\t\na\ne5\nb\nd4\nc\nc3\n2\t\nc4,g4", "e5 (d4) (c3) c4,g4"),
        ("1\t\nA\ne5\nB\nd4\n2\t\na) c4\nb) c3", "e5 (d4) c4 (c3)"),
        ("1\te5\t2\ta c4,g4 b d4,f5", "e5 c4,g4 (d4,f5)"),
        ("e5 $2 c4,g4 += d6,f3!? = d3,f6$1 -+ a1 (?)", "e5$2 c4,g4$14 d6,f3$5$10 d3,f6$1$19 a1$2"),
        ("e5 (d4 c3 (c2 a1) b2) (a1) c4", "e5 (d4 c3 (c2 a1) b2) (a1) c4"),
        ("e5 (d4 (c3)) c4", "e5 (d4) (c3) c4"),
        ("1. e5 (1. d4 {or ) so}\n1... c3\n\n2. b2 $1) 1... c4", "e5 (d4{or ) so} c3 b2$1) c4"),
        ("1. e5\n2. c4,g4\n   (2. d4 3. a1)\n3. d6", "e5 c4,g4 (d4 a1) d6"),
        ("e5 c4 (d4 resign) d6", "e5 c4 (d4{resign}) d6"),
        ("1. 1U@1/1D@1 (1. 2U@1/2D@1 2. 1U@2/1D@1)", "1U@1/1D@1 (2U@1/2D@1 1U@2/1D@1)"),
        ("e5 {two\n\nwhite: lines, c3\n1-0} c4", "e5{two white: lines, c3 1-0} c4"),
        (
            "e5 (d4 was better (or c3)) c4 (12s) d6 (0:35)",
            "e5{d4 was better (or c3)} c4{12s} d6{0:35}",
        ),
        ("1. e5 (1)\n2. c4,g4 (sharp)", "e5{1} c4,g4{sharp}"),
        ("e5 # not d4\n# nor c3\nc4 // (or d4\nd6", "e5{not d4 nor c3} c4{(or d4} d6"),
        ("1. e5 ; the centre, not d4\nc4", "e5{the centre, not d4} c4"),
        (f"{TAG}1. e5 ; d4 {{\nc4; fine; very\n; a1\n2. d6", "e5{d4 {} c4{fine; very a1} d6"),
        (f"{TAG}1. e5 {{[%clk 0:01:00] ; (}} c4 {{}}", "e5{[%clk 0:01:00] ; (} c4"),
        (f'{TAG}1. e5\n{{"quoted": moves, game}} c4', 'e5{"quoted": moves, game} c4'),
    ],
)
def test_annotations_are_kept(text, read):
    assert tree(clean(text).root) == read


def test_the_quick_way_to_read_a_plain_line_agrees_with_the_full_one():
    for text in ("e5", "1. e5", "12. a1,b10,m7 c4 13. d6 ", THREE):
        source = Source(text)
        assert source.plain_tokens(0, 1, len(text)) == source.tokens(0, 1, len(text))[0]


def test_comments_before_a_line():
    root = clean("{On the game} e5 ({Or} d4) c4").root
    assert (root.comment, root.children[1].starting_comment) == ("On the game", "Or")


@pytest.mark.parametrize(
    ("text", "read", "warning"),
    [
        ("e5\nc4 (d4 e5 a1)\nd6", "e5 c4 (d4) d6", "line 2: turn 3: e5 is occupied"),
        ("1. e5 c4\n(2. d4) 2. d6", "e5 c4 d6", "line 2: it starts at 2., but follows move 1"),
        ("1. e5\nA long think\n2. c4", "e5{A long think} c4", "line 2: 'A long think'"),
        ("1. e5 the centre\n2. c4", "e5{the centre} c4", "line 1: 'the centre'"),
        ("e5 c4\nThanks for the game", "e5 c4", "line 2: 'Thanks for the game'"),
    ],
)
def test_what_cannot_change_the_main_line_gets_a_warning(text, read, warning):
    record = record_of(text)
    assert tree(record.root) == read
    assert warning in record.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("e5\nc4,g4\nc4\nd6,f3", "line 3: turn 3: c4 is occupied"),
        ("e5\nc4,g4\npass\nd6", "line 3: 'pass' is not understood"),
        ("e5 c4 swap d6", "'swap' is not understood"),
        ("e5 -- c4", "'--'"),
        ("1. e5\n2. pass\n3. d6", "line 2: '2. pass'"),
        ("1. e5\n2. c4,g4\n3. xx", "line 3: '3. xx'"),
        ("1. xx\n2. c4,g4", "line 1: turn 1: 'xx' is not a cell"),
        ("e5\nc4,g4\nBetter: d5,f4\nd6,f3", "line 3: 'Better' is not a side"),
        ("e5\nc4,g4\nthen d6,f3\na1", "line 3: 'then d6,f3'"),
        ("e5\nc4,g4\nd6 f3\na1,a2", "line 3: turn 3: 'd6 f3' stands by itself"),
        ("1. e5 2. c4,3", "'3' is not understood"),
        ("1. e5 2. c4,", "a comma has no cell beside it"),
        ("e5 c4-g4", "did you mean c4,g4?"),
        ("White: e5\nWhite: c4,g4", "line 2: turn 2: 'c4,g4' is marked as White's"),
        ("Black: e5\nWhite: c4,g4", "it is White's turn"),
        ("White: e5 d6,f3 a1\nBlack: c4,g4", "is marked as White's"),
        ("White: e5\nBlack: c4,g4\nWhite: xx\nBlack: a1", "line 3: 'White: xx'"),
        ("White: 1U@1 2L@2\nBlack: 1D@1 2R@1", "White moves twice"),
        ("1U@1/1D@1 2L@2", "not a joint move"),
        ("e5\nc4 {oops\nd6", "line 2: a { is never closed"),
        ("1. e5 {oops\n2. c4 {fine}\n3. d6", "line 1: a { is never closed"),
        ("e5\nc4 (d4\nd6", "line 2: a ( is never closed"),
        ("e5 c4) d6", "')'"),
        (f"size=6 {THREE}", "there are no moves in it"),
        ("(d4) e5", "'(d4)' is not understood"),
        ("e5 " + "(d4 " * 200 + ")" * 200, "nest at most 150 deep"),
        ("e5 " * 60_000, "a game has at most 50,000 words"),
        ("#x\n" * 10_001, "over 10,000 lines hold no move"),
    ],
    ids=lambda text: text[:30],
)
def test_a_slip_is_named_with_its_line(text, message):
    assert message in refusal(text)
