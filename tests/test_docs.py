"""The README's commands run as written, and the docs' links lead somewhere. Their Python examples are doctests."""

import re
import shlex
from pathlib import Path

import proof_pages
import pytest

from binseq_sym.cli import main

ROOT = Path(__file__).resolve().parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


def links(page):
    targets = re.findall(r"\]\(([^)#:\s]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    return {(page.parent / target).resolve() for target in targets}


def test_the_readmes_commands_run_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^\$ binseq (.*)", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert {command: main(shlex.split(command, comments=True)) for command in commands} == dict.fromkeys(commands, 0)
    assert {"daily.csv", "daily.png", "book", "mine"} == {path.name for path in tmp_path.iterdir()}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file(page):
    assert [target for target in links(page) if not target.exists()] == []


def test_the_readme_links_every_page():
    assert set(ROOT.glob("docs/**/*.md")) - links(ROOT / "README.md") == set()


def test_the_list_of_theorems_is_current():
    page = ROOT / "docs/reference/theorems.md"
    assert page.read_text(encoding="utf-8") == proof_pages.current(page), "run `make docs`"


def test_each_trusted_file_is_listed_with_its_size():
    """A size may be off by a tenth, or by 20 lines, so that not every edit has to touch the page."""
    page = (ROOT / "docs/reference/trust.md").read_text(encoding="utf-8")
    listed = {proof_pages.PACKAGE / name: int(lines) for name, lines in re.findall(r"`(\S+)` \| (\d+) \|", page)}
    sizes = {path: proof_pages.line_count(path) for paths in proof_pages.trusted_files().values() for path in paths}
    assert listed == pytest.approx(sizes, rel=0.1, abs=20), "run `make docs`"
