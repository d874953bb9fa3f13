import numpy as np
import pytest

from binseq_sym.numeric.products import ONE_THREAD_TERMS, matrix_product

SHAPES = [(3, 0, 2), (0, 5, 2), (5, 7, 3), (84, 500, 84), (1001, 300, 1), (1, 300, 1001), (9, 10**4, 11), (2, 2**18, 3)]


@pytest.mark.parametrize(("rows", "terms", "columns"), SHAPES)
def test_the_pieces_are_small_and_make_up_the_product(rows, terms, columns):
    sizes = []

    class Watched(np.ndarray):
        def __array_ufunc__(self, ufunc, method, left, right, **options):
            sizes.append(left.size * right.shape[1])
            return ufunc(np.asarray(left), right, **options)

    rng = np.random.default_rng(0)
    left, right = rng.integers(-9, 9, (rows, terms)) / 2, rng.integers(-9, 9, (columns, terms)).T / 2
    assert np.array_equal(matrix_product(left.view(Watched), right), left @ right)
    assert max(sizes) <= ONE_THREAD_TERMS
