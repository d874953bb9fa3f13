import joblib
import pytest

from binseq_sym.numeric import sweep as module
from binseq_sym.numeric.sweep import sweep

TASKS = [(x, 2) for x in range(200)]


@pytest.fixture(autouse=True)
def _outside_a_notebook(monkeypatch):
    monkeypatch.setattr(module, "_in_notebook", lambda: False)


@pytest.mark.parametrize(
    ("quiet", "progress", "notebook", "lines"),
    [(1e9, None, False, 0), (0, None, False, 11), (0, False, False, 0), (0, None, True, 0), (1e9, True, True, 11)],
)
def test_progress_is_for_long_sweeps_and_goes_to_standard_error(monkeypatch, capsys, quiet, progress, notebook, lines):
    monkeypatch.setattr("binseq_sym.progress.QUIET_SECONDS", quiet)
    monkeypatch.setattr(module, "_in_notebook", lambda: notebook)
    assert list(sweep(pow, TASKS, "Squares", progress)) == [x * x for x in range(200)]
    out, err = capsys.readouterr()
    assert (out, len(err.splitlines())) == ("", lines)
    assert not lines or err.endswith("Squares: 200 of 200 (100%)\n")


def test_a_sweep_within_a_sweep_is_silent_and_does_not_wait_for_itself(capsys):
    def inner(count):
        return sum(sweep(pow, TASKS[:count], "Inner", True))

    with joblib.parallel_config(backend="threading", n_jobs=2):
        assert list(sweep(inner, [(3,), (4,)], "Outer", False)) == [5, 14]
    assert capsys.readouterr().err == ""
