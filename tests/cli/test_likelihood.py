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
    assert run("--a 0 --a 1/2 --n 2 --k 1").stdout == "a,log_likelihood\n0,-1.386294361\n1/2,-1.791759469\n"


def test_the_default_curve_follows_the_orthant_formula():
    rows = [line.split(",") for line in run("--n 2 --k 2").stdout.splitlines()[1:]]
    assert len(rows) == 99
    for a, value in rows:
        assert value == f"{math.log(0.25 + math.asin(float(a)) / (2 * math.pi)):#.10g}"


def test_a_curve_has_ten_significant_digits_at_any_size_unless_places_are_asked_for():
    assert run("--a 0 --a 0 --n 1e18 --k 0").stdout.endswith("0,-6.931471806e+17\n")
    # With one normal bit, the value is log Phi(tau) at every correlation.
    assert run("--a 0 --a 0.5 --n 1 --k 0 --tau 10").stdout.endswith("0,-7.619853024e-24\n0.5,-7.619853024e-24\n")
    assert run("--a 0 --a 0.5 --n 1 --k 0 --tau 10 --digits 3").stdout.endswith("0.5,0.000\n")


def test_an_enclosure_is_rounded_outwards():
    # log(1/6) = -1.7917594692280550...
    assert run("--certified --a 1/2 --n 2 --k 1 --digits 12").stdout == "[-1.791759469229, -1.791759469228]\n"
    assert run("--certified --a 0 --a 1/2 --n 2 --k 1").stdout.splitlines() == [
        "a,lower,upper",
        "0,-1.386294362,-1.386294361",
        "1/2,-1.791759470,-1.791759469",
    ]


def test_a_curve_that_cannot_be_told_from_0_asks_for_places():
    assert "give --digits" in str(run("--a 0 --a 0 --n 1 --k 0 --tau 1e9").exception)


@pytest.mark.parametrize(
    ("options", "cause"), [("--a 0.5 --a 1", "less than 1"), ("--digits 0", "digits"), ("--noise t(1)", "variance")]
)
def test_bad_input_prints_nothing_and_names_its_cause(options, cause):
    result = run(f"--n 5 --k 2 {options}")
    assert isinstance(result.exception, ValueError)
    assert cause in str(result.exception)
    assert not result.stdout


def test_formulas_give_the_values_of_the_named_densities():
    result = run("--noise exp(-z-exp(-z)) --factor exp(-abs(z-9)) --tau -1.5 --a 0.05 --n 1e1 --k 1 --digits 5")
    assert result.stdout == "-14.42873\n"
