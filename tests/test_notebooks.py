"""Guards on the stored notebooks: nbval must see every cell, and a reviewer's text twin must be the notebook."""

import jupytext
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbval.plugin import comment_markers, find_comment_markers, find_metadata_tags, metadata_tags

from binseq_sym.suite.runner.catalogue import under
from binseq_sym.suite.runner.notebook import SUITE

# nbval's CHECK_OUTPUT only asks for what strict mode does anyway.
HIDING_COMMENTS = sorted(set(comment_markers) - {"NBVAL_CHECK_OUTPUT"})
HIDING_TAGS = sorted(set(metadata_tags) - {"nbval-check-output"})


def twin_of(path, root):
    return root / ".text" / path.relative_to(root).with_suffix(".py")


def faults(path, root):
    cells = nbformat.read(path, as_version=4).cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    found = set()
    # Strict nbval compares nothing in a cell that has no execution count.
    if any(cell.execution_count is None for cell in code):
        found.add("unexecuted")
    for cell in code:
        if {*find_comment_markers(cell.source), *find_metadata_tags(cell.metadata)} - {("check", True)}:
            found.add("hidden")
    twin = twin_of(path, root)
    if not twin.exists():
        found.add("no twin")
    elif essence(jupytext.read(twin).cells) != essence(cells):
        found.add("twin out of step")
    return found


def essence(cells):
    return [(cell.cell_type, cell.source.strip(), cell.metadata.get("tags", [])) for cell in cells]


def test_the_suite_has_notebooks_and_each_twin_has_its_notebook():
    assert under(SUITE)
    assert set((SUITE / ".text").rglob("*.py")) <= {twin_of(path, SUITE) for path in under(SUITE)}


@pytest.mark.parametrize("path", under(SUITE), ids=lambda path: path.relative_to(SUITE).as_posix())
def test_a_stored_notebook_is_executed_unhidden_and_twinned(path):
    assert faults(path, SUITE) == set()


@pytest.fixture
def plant(tmp_path):
    (tmp_path / ".text").mkdir()

    def plant(source="1 + 1", tags=(), execution_count=1):
        cell = new_code_cell(source, execution_count=execution_count, metadata={"tags": list(tags)})
        notebook, path = new_notebook(cells=[new_markdown_cell("A title"), cell]), tmp_path / "planted.ipynb"
        nbformat.write(notebook, path)
        jupytext.write(notebook, twin_of(path, tmp_path), fmt="py:percent")
        return path

    return plant


def test_an_unexecuted_cell_is_found(plant, tmp_path):
    assert faults(plant(execution_count=None), tmp_path) == {"unexecuted"}


@pytest.mark.parametrize("comment", HIDING_COMMENTS)
def test_a_comment_that_hides_a_cell_is_found(plant, tmp_path, comment):
    assert faults(plant(f"x = 1\n## {comment}\nx"), tmp_path) == {"hidden"}


@pytest.mark.parametrize("tag", HIDING_TAGS)
def test_a_tag_that_hides_a_cell_is_found(plant, tmp_path, tag):
    assert faults(plant(tags=[tag]), tmp_path) == {"hidden"}


@pytest.mark.parametrize(("old", "new"), [("1 + 1", "1 - 1"), ("A title", "Another")])
def test_a_twin_out_of_step_or_missing_is_found(plant, tmp_path, old, new):
    path = plant()
    twin = twin_of(path, tmp_path)
    twin.write_text(twin.read_text().replace(old, new))
    assert faults(path, tmp_path) == {"twin out of step"}
    twin.unlink()
    assert faults(path, tmp_path) == {"no twin"}
