"""What algebra and z3 prove must be so at every point of a grid, with no search to hide a fault."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.algebra.ratios import Field
from binseq_sym.proof.kernel.enclosure.balls import exact_point, truth
from binseq_sym.proof.language.budget import metered
from binseq_sym.proof.language.parser import parse_statement

PARTS = ["x", "y", "n", "x*y", "n^2", "n*x", "abs(x - n)", "1", "2", "1/2", "if(x > y, n, 1)", "(x - 1)*(y + n)"]
sides = st.lists(st.sampled_from(PARTS), min_size=1, max_size=2).map(" - ".join)
relations = st.builds("{} {} {}".format, sides, st.sampled_from(["<", "<=", "=", "!=", ">"]), sides)
HALVES = [Fraction(k, 2) for k in range(-3, 5)]
GRID = [exact_point({"x": x, "y": y, "n": Fraction(n)}) for x, y, n in product(HALVES, HALVES, range(-2, 3))]


def proves(goal, *hypotheses):
    with metered():
        return Prover([link for text in hypotheses for link in parse_statement(text)]).proves(*parse_statement(goal))


@settings(max_examples=300)
@given(st.lists(relations, min_size=2, max_size=4), relations)
def test_nothing_is_proved_that_fails_on_a_grid(hypotheses, goal):
    if proves(goal, "integer(n)", *hypotheses):
        *known, wanted = (parse_statement(text)[0] for text in (*hypotheses, goal))
        assert all(truth(wanted, point) for point in GRID if all(truth(h, point) for h in known))


@pytest.mark.parametrize(
    ("goal", "hypotheses", "follows"),
    [
        ("x >= 1", ["integer(n)", "n != 0", "x > n^2"], True),
        ("x >= 1", ["n != 0", "x > n^2"], False),
        ("x != 1/2", ["integer(n)", "2*x = n"], False),
        ("x > 7", ["y^2 < 0"], True),  # the facts on other variables contradict each other
        ("x > 7", ["y^2 < 1"], False),
        ("exp(abs(x)) >= exp(x)", [], True),
    ],
)
def test_integers_and_unrelated_facts_count(goal, hypotheses, follows):
    assert proves(goal, *hypotheses) is follows


def test_a_combination_is_found_only_where_there_is_one():
    field = Field()
    a, b = field.generator(), field.generator()
    parts = [(a * (a + b)) ** -1, (b * (a + b)) ** -1]
    assert ((a * b) ** -1 * 3).combination_of(parts) == [3, 3]
    assert (a**-1).combination_of(parts) is None
