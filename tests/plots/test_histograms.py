"""What a picture of a histogram draws."""

import numpy as np
import pytest

from binseq_sym.density import histogram, partition, ramp
from binseq_sym.plots.histograms import FINEST, heights, histograms


@pytest.mark.parametrize("reference", ["fair", "markov(1/4, 1/2)", "golden-mean"])
@pytest.mark.parametrize("depth", [0, 2, 70])
def test_the_bars_are_the_means_of_the_estimate(reference, depth):
    found = histogram(["1", "0010", "0" * 70, "01" * 35, "01" * 6], depth, reference)
    cells = partition(min(depth, FINEST))[::7]
    expected = [found.density(cell) if found.reference.mass(cell) else 0 for cell in cells]
    assert heights(found)[::7] == pytest.approx(expected, rel=1e-12)


def test_one_panel_and_several_render():
    words = ramp().sample(np.random.default_rng(0), 100, 64)
    assert b"averaged to depth 10" in histograms(histogram(words, 64)).render("svg")
    panels = {f"depth {depth}": histogram(words, depth, exact=True) for depth in range(4)}
    drawn = histograms(panels, truth=ramp()).render("svg")
    assert all(text in drawn for text in (b"depth 3", b"true density", b"[01]"))
