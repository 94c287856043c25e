"""Building a book, reading it, and how `auto` uses it."""

import csv
import shutil
from functools import cache

import pytest

from solver.book.growth import is_too_narrow
from solver.core.engine import Control
from solver.core.errors import BadInput
from solver.games.catchup import book_file
from solver.games.catchup.book_file import SHIPPED, read_book, shipped_book
from solver.games.catchup.states import canonical
from tests.commands import analyze, output, refusal
from tests.games.catchup.searching import candidates, position_of, search
from tests.games.catchup.test_model import images

GAME = "catchup:size=4,rules=classic"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    flags = "--nodes", "1500", "--jobs", "2"
    output("book", "build", "--game", GAME, "--out", folder, "--positions", "12", *flags)
    first = read_book(folder / "book.csv").pages
    assert "has 30 positions" in output("book", "build", "--resume", folder, "--positions", "30")
    later = read_book(folder / "book.csv").pages
    for key, page in first.items():
        searched = [{t._replace(value=None) for t in each.turns} for each in (page, later[key])]
        assert searched[0] <= searched[1]  # It may have got more turns.
    return folder / "book.csv"


def rows_of(file):
    with file.open() as stream:
        return list(csv.DictReader(stream))


def mirrored(moves, image):
    return " ".join(",".join(map(image.get, turn.split(","))) for turn in moves.split())


def test_the_scores_are_the_minimax_of_the_searched_ones(file):
    """Worked out here from the rows alone, with mirror images found by the plain geometry."""
    symmetries = [{cell: cell for cell in next(images(4))}]
    for known in symmetries:
        turned = ({cell: image[to] for cell, to in known.items()} for image in images(4))
        symmetries += [each for each in turned if each not in symmetries]

    @cache
    def key(moves):
        return min(str(position_of(mirrored(moves, each) or "start", GAME)) for each in symmetries)

    pages = {}
    for row in rows_of(file):
        row["position"] = row["position"].removeprefix("start")
        pages.setdefault(key(row["position"]), []).append(row)

    def value(row):
        moves = f"{row['position']} {row['turn']}".strip()
        best = min if len(moves.split()) % 2 else max
        return best(map(value, pages.get(key(moves), ())), default=float(row["searched_score"]))

    assert len(pages) == 30
    assert max(len(rows[0]["position"].split()) for rows in pages.values()) >= 2
    for rows in pages.values():
        assert [float(row["score"]) for row in rows] == pytest.approx(list(map(value, rows)))


def test_a_mirror_image_gets_the_same_answer_turned_its_way(file):
    book = read_book(file)
    for page in list(book.pages.values())[::3]:
        moves = " ".join(page.position.history)
        known = book.analysis(page.position)
        for image in images(4) if moves else ():
            turned = book.analysis(position_of(mirrored(moves, image), GAME))
            assert turned.score == known.score
            best = candidates(turned)[0]
            turns = {frozenset(each.split(",")) for each in (best.move, *best.same_as)}
            assert frozenset(mirrored(known.best, image).split(",")) in turns
            turned.position.play(" ".join(best.line))


def test_auto_answers_from_the_book_until_it_has_searched_deeper(file):
    start, engine, seen = position_of("start", GAME), f'auto:book="{file}"', []
    known = read_book(file).analysis(start)
    played = search(start, engine, 500, top=0)
    assert (played.best, played.nodes, played.book) == (known.best, 0, True)
    shown = search(start, engine, 500, 3, control=Control(lambda make, _: seen.append(make())))
    assert (candidates(shown), shown.nodes) == (candidates(known)[:3], 500)
    assert "opening book" in str(shown)
    assert seen[0].nodes == 0
    assert all(each.book for each in seen)
    assert not search(start, engine, 60_000, top=3).book
    assert not search(position_of("a1 a2,a3 g1", GAME), engine, 100).book


def test_an_asked_mirror_image_gets_the_book_s_figures_under_its_own_name():
    start = position_of("start")
    best = candidates(search(start, "auto", 10))[0]
    for image in best.same_as:
        (found,) = candidates(search(start, "auto", 10, asked=[image]))
        assert (found.move, found.score, found.asked) == (image, best.score, True)
        ends = (start.play(" ".join(each.line)) for each in (found, best))
        assert len({canonical(start.game, end.state) for end in ends}) == 1


def test_a_position_with_few_turns_in_the_book_is_still_answered_from_it(file, tmp_path):
    (short := tmp_path / "book.csv").write_text("\n".join(file.read_text().splitlines()[:3]))
    found = search(position_of("start", GAME), f'auto:book="{short}"', 10, top=5)
    assert (found.book, len(candidates(found))) == (True, 2)


def test_a_position_whose_turns_are_all_refuted_gets_more(tmp_path):
    flags = "--game", GAME, "--nodes", "300", "--jobs", "1"
    output("book", "build", "--out", tmp_path / "b", "--positions", "1", *flags)
    rows = ["start,d4,0.9", "d4,a1,0.3", "d4,a2,0.4", "d4 a1,b2,0.95", "d4 a2,b2,0.95"]
    (tmp_path / "b" / "book.csv").write_text(
        "position,turn,searched_score,format,game,searched_margin,nodes\n"
        + "".join(f'{row},1,"{GAME}",0,1\n' for row in rows)
    )
    output("book", "build", "--resume", tmp_path / "b", "--jobs", "1")
    book = read_book(tmp_path / "b" / "book.csv")
    best, *_ = turns = book.turns(position_of("d4", GAME).state)
    assert (len(book.pages), len(turns) > 5, best.value.chance > 0.05) == (4, True, True)


def test_no_value_in_the_shipped_book_rests_on_too_few_turns():
    assert not any(map(is_too_narrow, read_book(SHIPPED).pages.values()))


def test_growing_a_book_never_drops_a_column_that_was_added(file, tmp_path):
    folder = shutil.copytree(file.parent, tmp_path / "copy")
    text = file.read_text().replace("\n", ",notes\n")
    (folder / "book.csv").write_text(text)
    assert "'notes'" in refusal("book", "build", "--resume", folder, "--positions", "31")
    assert (folder / "book.csv").read_text() == text


def test_the_shipped_book_is_the_default_for_the_standard_game_alone():
    assert SHIPPED.stat().st_size < 1_000_000
    assert len(candidates(shipped_book(position_of("start").game).analysis(position_of("")))) == 9
    assert analyze("--nodes", "100")["book"]
    for engine in ("auto:book=none", "auto:vary=yes", "net"):
        assert not search(position_of("start"), engine, 100).book
    assert not search(position_of("start", "catchup:rules=classic"), "auto", 100).book


def test_the_shipped_book_answers_as_if_it_were_read_whole_and_backed_up():
    whole = read_book(SHIPPED)
    for position, _ in whole.pages.values():
        assert shipped_book(whole.game).turns(position.state) == whole.turns(position.state)


@pytest.mark.parametrize(
    ("column", "text", "cause"),
    [
        ("format", "2", "format is '2'"),
        ("game", "complexity", "not a game like"),
        ("turn", "z9", "z9"),
        ("position", "a1 a1", "occupied"),
        ("searched_score", "nan", "must be from"),
        ("nodes", "many", "not a plain number"),
        ("nodes", "20.000", "not a plain number"),
    ],
)
def test_a_damaged_book_is_refused_with_the_line(column, text, cause, file, tmp_path):
    first, *rest = rows_of(file)
    with (tmp_path / "book.csv").open("w") as stream:
        writer = csv.DictWriter(stream, first)
        writer.writeheader()
        writer.writerows([first | {column: text}, *rest])
    with pytest.raises(BadInput, match=f"line 2: .*{cause}"):
        read_book(tmp_path / "book.csv")


def test_a_book_that_a_spreadsheet_has_saved_reads_the_same(file, tmp_path):
    rows = rows_of(file)
    rows[1]["position"] = "START"
    with (tmp_path / "book.csv").open("w", encoding="utf-8-sig") as stream:
        writer = csv.writer(stream, delimiter=";")
        writer.writerows([["My book"], rows[0]])
        writer.writerows([cell.replace(".", ",") for cell in row.values()] for row in rows)
    saved, clean = (book_file.rows_of(read_book(each)) for each in (tmp_path / "book.csv", file))
    assert list(saved) == list(clean)


def test_a_book_serves_only_its_own_game_and_is_never_overwritten(file):
    assert "not for catchup:size=5" in refusal(
        "analyze", "position", "--engine", f"auto:book={file}"
    )
    assert "opening book" in refusal("analyze", "position", "--nodes", "1", "-o", file)
    assert "only Catchup" in refusal("book", "build", "--game", "complexity")
