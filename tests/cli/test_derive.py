import shutil

import pytest

from binseq_sym.correlation.results import parts
from binseq_sym.suite.latex.pdf import build

NUMBERS = ("--a", "0.3", "--tau", "0.5", "--n", 1000, "--k", 300)


def test_parameters_that_are_left_out_stay_symbolic(binseq):
    outcome = binseq("derive", "--noise", "logistic")
    assert (outcome.status, outcome.err) == (0, "")
    assert "= -pi^2*c_a^2*Abar*(1 - Abar)/3\n" in outcome.out


def test_a_failed_condition_is_a_result(binseq):
    outcome = binseq("derive", "--noise", "laplace", "--factor", "t(5)", *NUMBERS)
    assert outcome.status == 0
    assert "Condition B, of the noise: refuted" in outcome.out


def test_a_result_that_the_likelihood_does_not_confirm_gives_status_1(binseq, monkeypatch):
    monkeypatch.setattr(parts, "first_coefficient", lambda *_: parts.P)
    outcome = binseq("derive", *NUMBERS)
    assert outcome.status == 1
    assert "not confirmed" in outcome.err


def test_bad_input_prints_nothing(binseq):
    outcome = binseq("derive", "--factor", "exp(-z^2) - 1/2", "--latex")
    assert (outcome.status, outcome.out) == (2, "")
    assert "negative" in outcome.err


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles_with_no_overfull_line(binseq):
    mixture = " + ".join(f"{j}*exp(-(z - {j}/2)^2/{j + 1})" for j in range(1, 5))
    fragments = [
        binseq("derive", "--latex", *options).out
        for options in (
            ("--noise", "laplace", "--factor", "gumbel", "--order", 5, "--digits", 50, *NUMBERS),
            ("--noise", f"({mixture})/(1 + z^2)", "--factor", "if(z < 0, exp(-z^2), exp(-z^2/4))"),
        )
    ]
    document = "\n".join([r"\documentclass{amsart}\begin{document}", *fragments, r"\end{document}"])
    _, log = build({"main.tex": document.encode("ascii")})
    assert r"\biggl(" in document  # a bracket that is too wide for one line
    assert "Overfull" not in log
