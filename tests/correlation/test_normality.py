"""The statistics of a day's shape."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from binseq_sym.correlation.normality import normality

ROWS = pd.DataFrame(np.random.default_rng(0).standard_normal((5, 63)), index=list("abcde"))


@given(st.floats(-100, 100), st.floats(0.01, 100))
def test_a_shift_and_a_scale_move_only_the_mean(shift, scale):
    expected = normality(ROWS).assign(mean=shift + scale * ROWS.mean(axis=1))
    pd.testing.assert_frame_equal(normality(shift + scale * ROWS), expected, rtol=1e-6, atol=1e-9)


def test_the_kurtosis_is_the_unbiased_one():
    np.testing.assert_allclose(normality(ROWS)["kurtosis"], ROWS.kurt(axis=1))


def test_heavy_tails_are_rejected_and_normal_ones_seldom():
    rng = np.random.default_rng(1)
    normal, heavy = (normality(pd.DataFrame(x)) for x in (rng.normal(size=(2000, 63)), rng.standard_t(2, (2000, 63))))
    assert 0.035 < (normal["p_value"] < 0.05).mean() < 0.065
    assert (heavy["p_value"] < 0.05).mean() > 0.85


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[1, 2, 3]], "not 3"),
        ([range(5001)], "not 5,001"),
        ([[1, 2, 3, 4], [1, 2, np.nan, 4]], "of 1 have a gap"),
        ([[2, 2, 2, 2]], "all equal"),
    ],
)
def test_what_cannot_be_tested_is_refused(rows, cause):
    with pytest.raises(ValueError, match=cause):
        normality(pd.DataFrame(rows))
