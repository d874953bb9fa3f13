"""A wrong argument is refused at the call, and not when the notebook comes to draw it."""

import pandas as pd
import pytest

from binseq_sym.plots import table
from binseq_sym.plots.daily import daily
from binseq_sym.plots.histograms import histograms


@pytest.mark.parametrize(
    ("draw", "argument", "cause"),
    [
        (table, {"x": [1, 2]}, "is a mapping"),
        (table, {"x": {1: 1, 2: 2}, "y": {1: 1}}, "'y' lacks some"),
        (daily, pd.DataFrame({"AAA": [1.0]}), "as daily_estimates returns"),
        (histograms, ["01", "10"], "what histogram"),
        (histograms, {}, "what histogram"),
    ],
)
def test_the_cause_is_named(draw, argument, cause):
    with pytest.raises(ValueError, match=cause):
        draw(argument)


def test_a_column_may_be_a_series():
    assert table({"x": pd.Series({5: 0.5})}, digits=1).rows[1] == ["5", "0.5"]
