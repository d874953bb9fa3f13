"""Products of matrices, in pieces so small that numpy's BLAS keeps each on the calling thread.

Our products are many and small. A second thread gains nothing on them, and if its core is busy, each waits for it.
"""

import math
from typing import Any

import numpy as np

ONE_THREAD_TERMS = 2**18
"""OpenBLAS shares out a product that has more multiplications than this."""


def matrix_product(left: Any, right: Any) -> Any:
    """`left @ right`, for two matrices of doubles.

    >>> matrix_product(np.ones((2, 3)), np.ones((3, 1)))
    array([[3.],
           [3.]])
    """
    (rows, terms), columns = left.shape, right.shape[1]
    cells = max(1, ONE_THREAD_TERMS // max(terms, 1))
    if rows * columns <= cells:
        return left @ right
    # Near-square pieces reuse most of what they load, and BLAS's inner loops take 8 rows or columns at a time.
    height = min(rows, 8 * (math.isqrt(cells) // 8) or math.isqrt(cells))
    width = 8 * (cells // height // 8) or cells // height
    result = np.empty((rows, columns))
    for i in range(0, rows, height):
        for j in range(0, columns, width):
            np.matmul(left[i : i + height], right[:, j : j + width], out=result[i : i + height, j : j + width])
    return result
