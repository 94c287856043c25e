"""The commands in the manual run as they stand. run_page.py has the rules."""

import re

import pytest

from tests.docs.run_page import ROOT, run_page, script_of

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "results" / "README.md"]


@pytest.mark.parametrize(
    "page", [*filter(script_of, PAGES)], ids=lambda p: str(p.relative_to(ROOT))
)
def test_the_commands_of_a_page_run(page, tmp_path):
    done = run_page(page, tmp_path / "work")
    assert done.returncode == 0, done.stderr[-2000:]


@pytest.mark.parametrize(
    "line", ["solver analyze position e5 e5", "solver board --prot 1", "slover"]
)
def test_a_wrong_command_is_caught(line, tmp_path):
    (tmp_path / "page.md").write_text(f"```sh\n{line}\ntrue\n```\n")
    assert run_page(tmp_path / "page.md", tmp_path / "work").returncode != 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
            assert heading in anchors, f"{target}#{heading}"
