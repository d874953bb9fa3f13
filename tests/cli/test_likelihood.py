import math

import pytest
import typer
from typer.testing import CliRunner

from binseq_sym.cli.likelihood import likelihood

app = typer.Typer()
app.command()(likelihood)


def run(line):
    return CliRunner().invoke(app, line.split())


def test_one_value_has_thirty_places_even_when_it_is_large():
    assert run("--a 0.1 --n 1000 --k 300").stdout == "-614.170585902934525628498133139220\n"


def test_every_option_reaches_the_model():
    result = run("--noise gumbel --factor laplace --tau -1.5 --a 0.05 --n 1e1 --k 1 --digits 5")
    assert result.stdout == "-14.42873\n"


def test_several_correlations_give_a_curve():
    assert run("--a 0 --a 1/2 --n 2 --k 1").stdout == "a,log_likelihood\n0,-1.3862943611\n1/2,-1.7917594692\n"


def test_the_default_curve_follows_the_orthant_formula():
    rows = [line.split(",") for line in run("--n 2 --k 2").stdout.splitlines()[1:]]
    assert len(rows) == 99
    for a, value in rows:
        assert value == f"{math.log(0.25 + math.asin(float(a)) / (2 * math.pi)):.10f}"


@pytest.mark.parametrize(
    ("options", "cause"), [("--a 0.5 --a 1", "less than 1"), ("--digits 0", "digits"), ("--noise t(1)", "variance")]
)
def test_bad_input_prints_nothing_and_names_its_cause(options, cause):
    result = run(f"--n 5 --k 2 {options}")
    assert isinstance(result.exception, ValueError)
    assert cause in str(result.exception)
    assert not result.stdout
