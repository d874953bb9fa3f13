import numpy as np
import pytest
from scipy import special

from binseq_sym.numeric.arithmetic import PrecisionError, multiprecision
from binseq_sym.numeric.quadrature.shared_nodes import Part, SplitNodes, accumulate, log_product

FINE = multiprecision(128)


class Integrals:
    """`Sums` for a column of plain functions, to an absolute error."""

    first_level = 1

    def __init__(self, *functions):
        self.functions, self.total, self.work = functions, np.zeros((len(functions), 1)), np.zeros(len(functions))

    def band(self, part, box):
        return True

    def rule(self, part, levels, box, wanted):
        nodes, steps = part.doubles(levels, 36)
        self.work[box[0]] += len(steps)
        return np.array([[f(nodes.rounded) @ np.exp(steps)] for f in self.functions[box[0]]])

    def halved(self, coarse, new):
        return coarse / 2 + new

    def settled(self, coarse, fine, box):
        return abs(coarse - fine) < 1e-14

    def add(self, values, where, box):
        self.total[box][where] += values[where]


def run(*functions):
    sums = Integrals(*functions)
    accumulate(sums, [Part.between(FINE.number(0), FINE.number(1), -50)], (len(functions), 1))
    return sums


def test_only_the_cells_that_need_more_nodes_get_them():
    sums = run(np.exp, lambda x: 1e-3 / (1e-6 + (x - 0.3) ** 2))
    np.testing.assert_allclose(sums.total[:, 0], [np.e - 1, np.arctan(700) + np.arctan(300)], rtol=1e-13)
    assert sums.work[1] > 10 * sums.work[0]


def test_a_cell_that_never_settles_raises():
    with pytest.raises(PrecisionError, match="did not settle"):
        run(lambda x: np.random.default_rng(0).random(len(x)) * 1e30)


def test_a_product_is_right_far_beyond_the_range_of_doubles():
    left, right = np.random.default_rng(3).normal(scale=2000, size=(2, 9, 9))
    np.testing.assert_allclose(
        log_product(left, right), special.logsumexp(left[:, :, None] + right, axis=1), rtol=1e-14
    )


def test_nodes_far_from_zero_keep_their_spacing():
    origin = FINE.number(10**6) / 3
    nodes = SplitNodes.joined([SplitNodes.at(origin, np.zeros(1)), SplitNodes.at(origin + 1e-15, np.array([0, 1e-15]))])
    np.testing.assert_allclose(nodes.gaps, 1e-15, rtol=1e-9)
