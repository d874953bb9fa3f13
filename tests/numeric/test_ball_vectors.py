import pytest
import sympy
from flint import arb, ctx
from hypothesis import given
from hypothesis import strategies as st

from binseq_sym.correlation.densities import X, distribution
from binseq_sym.numeric.arbs import normal_cdf
from binseq_sym.numeric.arithmetic import compiled
from binseq_sym.numeric.ball_arithmetic import balls
from binseq_sym.numeric.ball_vectors import Vector, ball_vectors, stepped_normal_cdf


@given(st.floats(-30, 8), st.floats(-40, -1), st.integers(3, 120), st.sampled_from([32, 64, 224, 1024]))
def test_steps_of_phi_hold_the_truth_and_keep_their_relative_accuracy(first, power, size, bits):
    first, step = arb(first), arb(2**power / (1 + abs(first)))
    with ctx.workprec(bits):
        values = stepped_normal_cdf(first, step, size)
    with ctx.workprec(3 * bits + 64):
        assert all(value.overlaps(normal_cdf(first + j * step)) for j, value in enumerate(values))
    assert len(values) == size and min(value.rel_accuracy_bits() for value in values) > bits - 24


@pytest.mark.parametrize("name", ["normal", "logistic", "laplace", "gumbel", "t(5)"])
@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize(("base", "scale"), [(range(3, 60), 1 / 64), (range(40), 50), ([arb(0.25), arb(3)], 1)])
def test_a_vector_agrees_with_its_balls_one_by_one(name, side, base, scale):
    density, below, above = distribution(name).logarithms(side)
    formulas = (3 * below + above * density - sympy.exp(density) + X,)
    with balls(160).precision():
        nodes = Vector.of(base, arb(side * scale), arb(side) / 7)
        (values,) = compiled(formulas, X, ball_vectors(160))(nodes)
        if name != "gumbel" or scale < 50:
            assert all(value.rel_one_accuracy_bits() > 120 for value in values)
        for j, value in zip(range(len(base)), values, strict=True):
            assert value.overlaps(compiled(formulas, X, balls(160))(nodes[j])[0]) and value.overlaps(values[j])
