"""What a Q-Q plot draws."""

import numpy as np
import pytest
from scipy.stats import beta, norm

from binseq_sym.plots.quantiles import quantile_panel, quantiles

SAMPLE = np.random.default_rng(0).normal(3, 2, 63).round(1)


def test_every_value_is_drawn_at_the_median_of_its_rank():
    dots, ranks = quantile_panel(SAMPLE, "x").dots["sample"], np.arange(1, 64)
    assert list(dots.values()) == sorted(SAMPLE)
    assert list(dots) == pytest.approx(norm.ppf(beta.median(ranks, 64 - ranks)), abs=0.005)


def test_the_line_has_the_samples_mean_and_spread():
    (line,) = quantile_panel(SAMPLE, "x").dashed.values()
    assert np.polyfit(list(line), list(line.values()), 1) == pytest.approx([SAMPLE.std(ddof=1), SAMPLE.mean()])


@pytest.mark.parametrize("count", [1, 4])
def test_each_sample_has_a_panel(count):
    drawn = quantiles("Q-Q", {f"day {i}": SAMPLE for i in range(count)}, "return").render("svg")
    assert drawn.count(b"<!-- day ") == count


@pytest.mark.parametrize("samples", [{}, {"a": [1]}, {"a": [1, np.nan]}, {"a": [[1, 2], [3, 4]]}])
def test_what_is_no_sample_is_refused(samples):
    with pytest.raises(ValueError, match="Q-Q plot needs"):
        quantiles("Q-Q", samples, "x")
