"""A file gives the text that was saved in it, whichever program saved it."""

import pytest

from solver.core.errors import BadInput
from solver.io.reading import decode, read_lines, read_text

NAMES = ["José", "Zoë", "Müller", "é", "ÉÉÉ", "Søren Ærø", "O\u2019Neil", "½-½", "±", "Ann"]
FORMS = ["{}\ne5", "# {}\n../.../.. w 1\n", '[White "{}"]\n', "1;2\n" * 3000 + "{};0,5\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("form", FORMS, ids=range(len(FORMS)))
def test_one_accented_name(tmp_path, form, encoding):
    path = tmp_path / "saved.txt"
    for name in NAMES + ["بازیکن", "李明", "😀"] * (encoding != "cp1252"):
        text, mark = form.format(name), "\ufeff" * (encoding == "utf-16-be")
        path.write_bytes((mark + text).replace("\n", "\r\n").encode(encoding))
        assert read_text(str(path)) == text
        said = []
        assert "".join(read_lines(path, said.append)) == text
        assert len(said) == (encoding == "cp1252" and not text.isascii())


def test_joined_files_in_two_encodings():
    said = []
    assert (
        decode("José\n".encode() + "René\nZoë".encode("cp1252"), said.append) == "José\nRené\nZoë"
    )
    assert len(said) == 1
    assert "read as Windows-1252" in said[0]


@pytest.mark.parametrize(
    "data",
    [bytes(range(256)) * 100, b"PK\x03\x04\x14\0\0\0", b"%PDF-1.4", b"{\\rtf1 e5}", b"e\x005\0"],
)
def test_what_is_not_plain_text_is_refused(tmp_path, data):
    (tmp_path / "game").write_bytes(data)
    with pytest.raises(BadInput, match="save it as plain text"):
        read_text(str(tmp_path / "game"))


def test_an_oversized_file_is_refused(tmp_path):
    with (tmp_path / "game").open("wb") as file:
        file.truncate((256 << 20) + 1)
    with pytest.raises(BadInput, match="limit of 256 MiB"):
        read_text(str(tmp_path / "game"))
