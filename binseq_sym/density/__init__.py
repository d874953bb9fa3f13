"""The density paper: cylinders, measures on Cantor space, the histogram and its risk."""

from binseq_sym.density.cylinders import Point, contains, d1, d2, expansion, partition
from binseq_sym.density.densities import Density, rademacher, ramp, riesz, uniform
from binseq_sym.density.histograms import Histogram, histogram, leave_one_out
from binseq_sym.density.intervals import clopper_pearson
from binseq_sym.density.measures import Measure, bernoulli, fair, galton_watson, golden_mean, markov, measure
from binseq_sym.density.risk import Cell, all_samples, integrated_risk
from binseq_sym.density.words import MAX_DEPTH, BadWord, Words

__all__ = [
    "MAX_DEPTH",
    "BadWord",
    "Cell",
    "Density",
    "Histogram",
    "Measure",
    "Point",
    "Words",
    "all_samples",
    "bernoulli",
    "clopper_pearson",
    "contains",
    "d1",
    "d2",
    "expansion",
    "fair",
    "galton_watson",
    "golden_mean",
    "histogram",
    "integrated_risk",
    "leave_one_out",
    "markov",
    "measure",
    "partition",
    "rademacher",
    "ramp",
    "riesz",
    "uniform",
]
