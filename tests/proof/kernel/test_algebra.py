"""What algebra and z3 prove must be so at every point of a grid, with no search to hide a fault."""

from fractions import Fraction
from itertools import product

import pytest
from flint import fmpq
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


programs = st.lists(st.tuples(st.sampled_from("+-*/^"), st.integers(0, 9), st.integers(0, 9)), max_size=7)


@given(programs)
def test_the_same_steps_give_each_field_its_own_values(program):
    """The fields share their generators, and differ only in which power of r is x."""
    for degree in (None, 2, 3, 2):
        field = Field()
        x, r = field.generator(), field.generator()
        if degree:
            field.relate(r, degree, x)
        point = {x.index: fmpq(3, 7) ** (degree or 5), r.index: fmpq(3, 7)}
        made = [(x, point[x.index]), (r, point[r.index]), (field.constant(2), fmpq(2))]
        with metered():
            for op, i, j in program:
                (a, u), (b, v) = made[i % len(made)], made[j % len(made)]
                if op == "/" and v:
                    made.append((a * b**-1, u / v))
                elif op in "+-*":
                    made.append({"+": (a + b, u + v), "-": (a - b, u - v), "*": (a * b, u * v)}[op])
                elif len(a.top) + len(a.bottom) < 6:
                    made.append((a**3, u**3))
        assert [ratio.at(point) for ratio, _ in made] == [value for _, value in made]
        assert not degree or all(ratio.top.degrees()[r.index] < degree for ratio, _ in made)
