"""The environment in which numpy's BLAS takes one thread.

Our products of matrices are many and small. A second thread gains nothing on them, and if its core is busy, each
product waits for it.
"""

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
