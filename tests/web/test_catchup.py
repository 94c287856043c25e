"""Catchup on the live board."""

import re

import pytest
from playwright.sync_api import expect

from solver import Position
from tests.web.driving import PHONE, answer, place


@pytest.mark.parametrize("device", [{}, PHONE], ids=["mouse", "touch"])
def test_placing_taking_back_and_ending_early(visit, server, device):
    board = visit(server.url, **device)
    board.place("e5 a1")
    board.shows(".player.black .task", "1 left")
    board.shows(".gives", "Does not give three")
    board.place("a1 e5 b1")  # The first takes a stone back, and the second is occupied.
    board.has(".fresh[data-at=b1]", 1)
    board.press("End turn")
    board.lists("e5 b1")
    board.place("e6")
    board.shows(".gives", "Gives three")
    board.shows(".player.white .largest", "2")
    board.place("c1")
    board.shows(".player.black .task", "3 stones")
    assert board.cells(".last") == ["c1", "e6"]
    expect(board(".size")).to_have_text(["2"])
    board.press("Take back")
    board.is_at(2, of=3)
    board.has(".fresh[data-at=e6]", 1)
    board.page.reload()
    board.has(".fresh[data-at=e6]", 1)
    board.press("Take back")
    board.has(".fresh", 0)
    assert board("[data-cell=a1] .name").text_content() == "a1"
    board.fits()


def test_the_keyboard_plays_and_the_cells_are_labelled(board):
    board("[data-cell][tabindex='0']").focus()
    board.keys("Space ArrowRight Space ArrowUp Space ArrowLeft Space")
    board.shows(".gives", "Gives three")
    board.keys("Enter")
    board.lists("e5 e6,f6 f5")
    expect(board.button("e6: Black, group of 2")).to_be_visible()
    board.shows("main > [role=status]", "Turn 3: f5. Black to move.")
    board.keys("/")
    board.page.keyboard.type("a1,a1\n")
    board.shows(".notices", "a1 is named twice")
    expect(board(".typed")).to_have_value("a1,a1")


def test_a_line_is_previewed_and_played(board):
    board.paste("e5 c4,g4").analysed()
    first = board(".turns tbody tr").first
    turn, reply = first.locator(".turn").all_inner_texts()[:2]
    assert re.fullmatch(r"[<>]?\d+%", first.locator(".strong").inner_text())
    assert re.fullmatch(r"[+−]\d+\.\d", first.locator(".figure").last.inner_text())
    assert board.cells(".best") == sorted(turn.split(","))
    first.locator(".line .turn").first.hover()
    board.has(".ghost.black", len(reply.split(",")))
    assert board.cells(".ghost.white") == sorted(turn.split(","))
    first.locator(".line .turn").first.click()
    board.lists(f"e5 c4,g4 {turn} {reply}")


def test_a_half_placed_turn_gets_its_finishes(board):
    board.paste("e5 c4,g4")
    board.place("a1")
    board.shows(".turns thead", "Best finishes")
    board.analysed()
    finishes = board(".turns tbody th .turn").all_inner_texts()
    assert len(finishes) == 5
    assert all("a1" in finish.split(",") for finish in finishes)
    board.keys("Space")
    board.lists(f"e5 c4,g4 {finishes[0]}")


def test_the_overlays_include_the_stones_of_a_half_placed_turn(server):
    asked = {"page": "a", "place": place("e5 c4,g4 d4,d5 f5,f6,g5"), "draft": {"white": "f4"}}
    analysis = answer(server.url, "watch", asked)
    assert analysis["ownership"]["f4"] > 0
    assert "f4" not in analysis["heat"]


def test_a_proof_is_called_one(board):
    board.paste("WW./WWW./WWW../BB.B/BBB w 2").analysed()
    board.shows(".chance", "Proven win for White")
    board.shows(".turns tbody tr", "proven win")
    for _ in range(5):
        if board(".player .task b").count():
            break
        turn = board(".counter").inner_text()
        board.keys("Space")
        expect(board(".counter")).not_to_have_text(turn)
        board.shows(".chance", re.compile("Proven|has won"))
    board.shows(".chance", "White has won")


def test_overlays_are_labelled_and_can_be_off(board):
    board.paste("e5 c4,g4 d6,f3").analysed()
    for name, mark, label in (("Heat", ".heat", "not chances"), ("Ownership", ".owned", "group")):
        board.press(name)
        board.shows(".overlays small", label)
        assert board.cells(mark)
        assert "%" not in board(".board").text_content()
    board.press("Off")
    board.has(".heat, .owned, .pieces .best", 0)
    board.press("Pause engine")
    board.has(".chance, .turns", 0)


def test_figures_are_never_those_of_another_position(board):
    moves = "e5 c4,g4 d6,f3 a1,a2 i1,i2,i3 b1"
    board.paste(moves)
    board.page.evaluate("""() => {
        window.seen = [];
        new MutationObserver(() => seen.push([
            document.querySelector(".counter").textContent.split(" ")[1],
            document.querySelector("[data-position]")?.dataset.position,
        ])).observe(document.body, {subtree: true, attributes: true, characterData: true});
    }""")
    for pause, key in enumerate(["ArrowLeft"] * 6 + ["ArrowRight"] * 5):
        board.keys(key)
        board.page.wait_for_timeout(8 * pause)
    board.page.wait_for_function("() => seen.some(([turn]) => turn === '0')")
    board.is_at(5)
    board.analysed()
    shown = {(int(turn), position) for turn, position in board.page.evaluate("seen") if position}
    assert shown
    assert all(text == str(Position(" ".join(moves.split()[:turn]))) for turn, text in shown)


def test_a_position_and_a_variant_are_set_up(board):
    board.press("New")
    board("dialog").get_by_label("Size").select_option("3")
    board("dialog").get_by_label("Rules", exact=True).select_option("lead")
    board.has("dialog [data-cell]", 19)
    board("dialog [data-cell=a1]").click()
    board.press("Black", "[aria-label='A click places']")
    board("dialog [data-cell=e3]").click()
    board.press("Black", "[aria-label='To move']")
    board.press("3", "[aria-label=Stones]")
    expect(board("dialog").get_by_label("Position")).to_have_value("..B/..../...../..../W.. b 3")
    board.press("Create")
    board.shows(".title", "Catchup, size 3, lead rules")
    board.shows(".player.black .task", "3 stones")


def test_a_whole_game_against_the_engine(visit, server):
    board = visit(server.url, **PHONE).paste("game: catchup:size=2\nposition: ../.../.. w 1")
    board.press("Play")
    board("[aria-label='Your side']").select_option("black")
    board("[aria-label=Level]").select_option("6")
    board.press("Start the game")
    board.is_at(1)
    board.page.reload()
    board.shows(".panel", "You play Black against level 6")
    board.has(".chance, .turns, .pieces .best", 0)
    status = board(".panel [role=status]")
    while "won" not in status.inner_text():
        turn = board(".counter").inner_text()
        board.hit(board(".stage .free").first)
        expect(
            board(".fresh").or_(board(".counter").filter(has_not_text=turn)).first
        ).to_be_visible()
        board.keys("Enter")
        expect(board(".counter")).not_to_have_text(turn)
        expect(status).to_have_text(re.compile("Your move|won"))
    expect(status).to_contain_text("The engine won.")
    board.press("Review this game")
    board.shows(".summary", "Black")
